// The parts of the VS Code extension that need no VS Code. `run` has compiled it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { EventEmitter } from "node:events";
import fs from "node:fs";
import Module, { createRequire } from "node:module";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { lines, makeFolder, start } from "./client.js";

const require = createRequire(import.meta.url);
const extension = "../../../editor/vscode";
await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));

/** The innermost scope of each token that has one, as VS Code's own tokeniser finds them. */
async function highlight(syntax, line) {
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => require(`${extension}/syntaxes/${syntax}.tmLanguage.json`),
  });
  const { tokens } = (await registry.loadGrammar(`source.twin8-${syntax}`)).tokenizeLine(line, textmate.INITIAL);
  const pairs = tokens.map((token) => [line.slice(token.startIndex, token.endIndex).trim(), token.scopes.at(-1)]);
  return Object.fromEntries(pairs);
}

const samples = [
  ["acorn", ".loop LDA &70,X : EQUB ';' \\ why", { ".loop": "entity", LDA: "keyword", "&70": "constant", "\\ why": "comment" }],
  ["zilog", "@next: ex af,af' ; it's", { "@next": "entity", ex: "keyword", "af'": "variable", "; it's": "comment" }],
  ["basic", "10FORi=1TO2:[.a LDAsize\\why:]REM x", { FOR: "keyword", TO: "keyword", LDA: "keyword", size: "variable", "\\why": "comment" }],
];

for (const [syntax, line, expected] of samples) {
  test(`${syntax} is highlighted`, async () => {
    const scopes = await highlight(syntax, line);
    for (const [text, scope] of Object.entries(expected)) {
      assert.equal(scopes[text]?.split(".")[0], scope, text);
    }
  });
}

for (const [syntax, name] of [["acorn", "a.6502"], ["zilog", "a.z80s"]]) {
  test(`every ${syntax} statement that the assembler knows is highlighted`, async (t) => {
    const editor = await start(t, { [name]: " \n" });
    const keywords = await editor.completions(name, " |");
    assert.ok(keywords.length > 80);
    for (const keyword of keywords) {
      assert.match((await highlight(syntax, ` ${keyword}`))[keyword] ?? "", /^keyword/, `add ${keyword} to the grammar`);
    }
  });
}

test("the Test Explorer understands twin8 test", (t) => {
  const source = lines("ORG &2000", "RTS", 'TEST "good (1)"', "LDA #1", "EXPECT REG(A) == 1", "ENDTEST", 'TEST "bad"', "LDA #1", "EXPECT REG(A) == 2", "ENDTEST");
  const cwd = makeFolder(t, { "a.6502": source });
  const { stdout } = spawnSync(process.env.TWIN8, ["test", "a.6502"], { cwd, encoding: "utf8" });
  const results = require(`${extension}/out/report.js`).readReport(stdout);
  assert.deepEqual([...results].map(([name, result]) => [name, result.hasPassed]), [["good (1)", true], ["bad", false]]);
  assert.deepEqual(results.get("bad").place, { path: "a.6502", line: 9 });
});

test("cancelling a test's run, as Stop does, ends its debug session", async (t) => {
  const events = new EventEmitter();
  const event = (name) => (listener) => {
    events.on(name, listener);
    return { dispose: () => events.off(name, listener) };
  };
  const requests = [];
  const startDebugging = async (_folder, { name }) => {
    const customRequest = (command) => {
      requests.push(command);
      events.emit("end", { name });
    };
    events.emit("start", { name, customRequest });
    return true;
  };
  const vscode = {
    Uri: { parse: (uri) => ({ fsPath: uri }) },
    workspace: { getWorkspaceFolder: () => undefined, getConfiguration: () => ({ get: () => [] }) },
    debug: { startDebugging, onDidStartDebugSession: event("start"), onDidTerminateDebugSession: event("end") },
  };
  const load = Module._load;
  t.mock.method(Module, "_load", (name, ...rest) => (name.startsWith("vscode") ? vscode : load(name, ...rest)));

  const run = { token: { onCancellationRequested: event("cancel") } };
  const ended = require(`${extension}/out/testing.js`).debugTest(run, { name: "a", program: { uri: "a.6502", args: [] } });
  events.emit("cancel");
  assert.deepEqual(requests, ["terminate"]);
  await ended;
  assert.deepEqual(events.eventNames(), []);
});
