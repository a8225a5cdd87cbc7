// `measure.js range|whole MAIN FILE [SERVER...]`, from a project's folder: edits FILE $EDITS times,
// and sends the changed range or the whole text. Prints the median milliseconds from an edit to its
// diagnostics, by the clock and then in the server's CPU time, and the server's megabytes after a
// hundredth of the edits and after all. It needs Linux's /proc.
import fs from "node:fs";
import { Editor } from "./client.js";

const [sent, main, file, ...command] = process.argv.slice(2);
const edits = Number(process.env.EDITS ?? 50);
const editor = new Editor(process.cwd(), command.length ? command : undefined);

// beeb-vsc must be told the main file.
editor.connection.onRequest("workspace/workspaceFolders", () => [{ uri: editor.uri("."), name: "project" }]);
editor.connection.onRequest("workspace/configuration", () => [{ sourceFile: main }]);
editor.connection.onRequest("client/registerCapability", () => null);

function megabytes() {
  return /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${editor.server.pid}/status`, "utf8"))[1] / 1024;
}

function cpuMilliseconds() {
  return fs.readFileSync(`/proc/${editor.server.pid}/schedstat`, "utf8").split(" ")[0] / 1e6;
}

function median(numbers) {
  return numbers.sort((a, b) => a - b)[numbers.length >> 1];
}

// Each edit replaces the last line, which is a comment.
function change(text, comment) {
  const document = editor.document(file);
  const range = { start: document.positionAt(text.length), end: document.positionAt(Infinity) };
  return sent === "whole" ? { text: text + comment } : { range, text: comment };
}

await editor.initialize();
const text = `${editor.document(file).getText()}\n`;
await editor.open(file, text);
const times = [];
const cpuTimes = [];
let early;
for (let i = 0; i < edits; i++) {
  const edit = change(text, `; ${i}`);
  const used = cpuMilliseconds();
  const started = performance.now();
  await editor.change(file, edit);
  times.push(performance.now() - started);
  cpuTimes.push(cpuMilliseconds() - used);
  early = i === Math.floor(edits / 100) ? megabytes() : early;
}
console.log([median(times), median(cpuTimes), early, megabytes()].map((number) => number.toFixed(1)).join(" "));
await editor.stop();
