// A debug session for a test. Lines are named by the comment that ends them, such as "; @call".
import { DebugClient } from "@vscode/debugadapter-testsupport";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const twin8 = process.env.TWIN8;

export function programPath(name) {
  return fileURLToPath(new URL(`programs/${name}`, import.meta.url));
}

export class Session extends DebugClient {
  output = "";

  constructor(name) {
    super(twin8, "dap", "twin8", {}, true);
    this.defaultTimeout = 60000;
    this.path = programPath(name);
    this.on("output", (event) => (this.output += event.body.output));
  }

  // Stopped at entry, and closed when the test ends.
  static async open(t, name, launch = {}) {
    const session = new Session(name);
    await session.start();
    t.after(() => session.stop());
    const stopped = session.waitForEvent("stopped");
    await Promise.all([
      session.configurationSequence(),
      session.launch({ program: session.path, stopOnEntry: true, ...launch }),
    ]);
    assert.equal((await stopped).body.reason, "entry");
    return session;
  }

  initializeRequest() {
    return super.initializeRequest({ adapterID: "twin8", supportsMemoryEvent: true });
  }

  // The library's own leaves a timer behind, which would keep the test's process alive.
  waitForEvent(name) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`no ${name} event`)), this.defaultTimeout);
      timer.unref();
      this.once(name, resolve);
    });
  }

  async ask(command, args = {}) {
    return (await this.send(command, { threadId: 1, ...args })).body;
  }

  lineOf(mark) {
    const lines = readFileSync(this.path, "utf8").split("\n");
    const index = lines.findIndex((line) => line.endsWith(`@${mark}`));
    assert.notEqual(index, -1, `no line is marked ${mark}`);
    return index + 1;
  }

  markOf(line) {
    const text = readFileSync(this.path, "utf8").split("\n")[line - 1] ?? "";
    return text.match(/@(\w+)$/)?.[1] ?? `line ${line}`;
  }

  // Each is a mark, or a mark with the other members of a breakpoint.
  async breakAt(...points) {
    const breakpoints = points
      .map((point) => (typeof point === "string" ? { mark: point } : point))
      .map(({ mark, ...rest }) => ({ line: this.lineOf(mark), ...rest }));
    return (await this.ask("setBreakpoints", { source: { path: this.path }, breakpoints }))
      .breakpoints;
  }

  async watch(name, options = {}) {
    const { dataId } = await this.ask("dataBreakpointInfo", { name });
    await this.ask("setDataBreakpoints", { breakpoints: [{ dataId, ...options }] });
  }

  async frames() {
    return (await this.ask("stackTrace")).stackFrames;
  }

  async stack() {
    return (await this.frames()).map((frame) => `${frame.name} ${this.markOf(frame.line)}`);
  }

  // Returns the mark of the line that it stops at, and keeps the event in `stopped`.
  async move(command, args) {
    const [event] = await Promise.all([this.waitForEvent("stopped"), this.ask(command, args)]);
    this.stopped = event.body;
    return this.markOf((await this.frames())[0].line);
  }

  async walk(command, count, args) {
    const marks = [];
    while (marks.length < count) {
      marks.push(await this.move(command, args));
    }
    return marks;
  }

  async finish() {
    const [event] = await Promise.all([this.waitForEvent("exited"), this.ask("continue")]);
    return event.body.exitCode;
  }

  async number(expression) {
    const { result } = await this.ask("evaluate", { expression });
    return Number(result.match(/\((\d+)\)$/)?.[1] ?? result);
  }

  async children({ variablesReference }) {
    const { variables } = await this.ask("variables", { variablesReference });
    return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
  }

  async scope(name) {
    const { scopes } = await this.ask("scopes", { frameId: 1 });
    return scopes.find((scope) => scope.name === name);
  }

  async shown(scope, name) {
    return (await this.children(await this.scope(scope)))[name].value;
  }

  async set(scope, name, value) {
    const { variablesReference } = await this.scope(scope);
    return (await this.ask("setVariable", { variablesReference, name, value })).value;
  }
}
