// The Test Explorer: the server lists the TEST blocks, and `twin8 test` runs them.
import { spawn } from "node:child_process";
import * as path from "node:path";
import * as vscode from "vscode";
import { launchConfiguration } from "./debugging";
import { readReport, Result } from "./report";
import { argumentsFor, languages, Program, Server, Test, twin8Path } from "./server";

interface Chosen {
  item: vscode.TestItem;
  test: Test;
}

function folderOf(program: Program): string {
  const uri = vscode.Uri.parse(program.uri);
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
}

/** Gives what twin8 printed, and then its errors. */
function runTwin8(program: Program, names: string[], token: vscode.CancellationToken): Promise<[string, string]> {
  const filters = names.map((name) => `--filter=${name}`);
  const args = ["test", vscode.Uri.parse(program.uri).fsPath, ...argumentsFor(program), ...filters];
  const child = spawn(twin8Path(), args, { cwd: folderOf(program) });
  const cancellation = token.onCancellationRequested(() => child.kill());
  let output = "";
  let errors = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => (output += text));
  child.stderr.setEncoding("utf8").on("data", (text: string) => (errors += text));
  child.on("error", (error) => (errors += error.message));
  return new Promise((resolve) => {
    child.on("close", () => {
      cancellation.dispose();
      resolve([output, errors]);
    });
  });
}

function failureMessage(program: Program, result: Result): vscode.TestMessage {
  const message = new vscode.TestMessage(result.message);
  if (result.place) {
    const uri = vscode.Uri.file(path.resolve(folderOf(program), result.place.path));
    message.location = new vscode.Location(uri, new vscode.Position(result.place.line - 1, 0));
  }
  return message;
}

async function runProgram(run: vscode.TestRun, program: Program, chosen: Chosen[]): Promise<void> {
  for (const { item } of chosen) {
    run.started(item);
  }
  const names = chosen.map(({ test }) => test.name);
  const [output, errors] = await runTwin8(program, names, run.token);
  run.appendOutput((output + errors).replace(/\r?\n/g, "\r\n"));
  const results = readReport(output);
  for (const { item, test } of chosen) {
    const result = results.get(test.name);
    if (result?.hasPassed) {
      run.passed(item);
    } else if (result) {
      run.failed(item, failureMessage(program, result));
    } else if (run.token.isCancellationRequested) {
      run.skipped(item);
    } else {
      run.errored(item, new vscode.TestMessage(errors || "twin8 did not run this test."));
    }
  }
}

/** Returns when the session has ended. VS Code's Stop and Restart only cancel the run, so that must end it. */
export async function debugTest(run: vscode.TestRun, test: Test): Promise<void> {
  const name = `twin8: ${test.name}`;
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(test.program.uri));
  const configuration = { ...launchConfiguration(test.program), name, test: test.name };
  const listeners = [
    vscode.debug.onDidStartDebugSession((session) => {
      if (session.name === name) {
        listeners.push(run.token.onCancellationRequested(() => session.customRequest("terminate")));
      }
    }),
  ];
  const ended = new Promise<void>((resolve) => {
    listeners.push(
      vscode.debug.onDidTerminateDebugSession((session) => {
        if (session.name === name) {
          resolve();
        }
      }),
    );
  });
  if (await vscode.debug.startDebugging(folder, configuration, { testRun: run })) {
    await ended;
  }
  for (const listener of listeners) {
    listener.dispose();
  }
}

export class TestExplorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("twin8", "twin8");
  private readonly tests = new WeakMap<vscode.TestItem, Test>();
  private readonly saving: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.controller.resolveHandler = () => this.refresh();
    this.controller.refreshHandler = () => this.refresh();
    this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request) => this.run(request), true);
    this.controller.createRunProfile("Debug", vscode.TestRunProfileKind.Debug, (request) => this.debug(request), true);
    this.saving = vscode.workspace.onDidSaveTextDocument(async (document) => {
      if (languages.includes(document.languageId)) {
        await this.refresh();
      }
    });
  }

  dispose(): void {
    this.saving.dispose();
    this.controller.dispose();
  }

  /** There is an item for each file, which holds one for each of its tests. */
  async refresh(): Promise<void> {
    const files = new Map<string, vscode.TestItem>();
    for (const test of await this.server.tests()) {
      const uri = vscode.Uri.parse(test.location.uri);
      const id = uri.toString();
      const file = files.get(id) ?? this.controller.createTestItem(id, vscode.workspace.asRelativePath(uri), uri);
      files.set(id, file);
      const item = this.controller.createTestItem(`test:${test.name}`, test.name, uri);
      const line = test.location.range.start.line;
      item.range = new vscode.Range(line, 0, line, 0);
      this.tests.set(item, test);
      file.children.add(item);
    }
    this.controller.items.replace([...files.values()]);
  }

  private choose(request: vscode.TestRunRequest): Chosen[] {
    const chosen: Chosen[] = [];
    const visit = (item: vscode.TestItem): void => {
      if (request.exclude?.includes(item)) {
        return;
      }
      const test = this.tests.get(item);
      if (test) {
        chosen.push({ item, test });
      }
      item.children.forEach(visit);
    };
    (request.include ?? [...this.controller.items].map(([, item]) => item)).forEach(visit);
    return chosen;
  }

  private async run(request: vscode.TestRunRequest): Promise<void> {
    const run = this.controller.createTestRun(request);
    const chosen = this.choose(request);
    const programs = new Map(chosen.map(({ test }) => [test.program.uri, test.program]));
    for (const [uri, program] of programs) {
      if (!run.token.isCancellationRequested) {
        await runProgram(run, program, chosen.filter(({ test }) => test.program.uri === uri));
      }
    }
    run.end();
  }

  private async debug(request: vscode.TestRunRequest): Promise<void> {
    const run = this.controller.createTestRun(request);
    for (const { test } of this.choose(request)) {
      if (!run.token.isCancellationRequested) {
        await debugTest(run, test);
      }
    }
    run.end();
  }
}
