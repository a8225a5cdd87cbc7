// An editor, as far as the tests need one, on the protocol's own client library.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import lsp from "vscode-languageserver-protocol/node.js";
import { TextDocument } from "vscode-languageserver-textdocument";

export class Editor {
  documents = new Map();
  diagnostics = new Map();
  waiters = [];

  constructor(folder, command = [process.env.TWIN8, "lsp"]) {
    this.folder = folder;
    this.server = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "inherit"] });
    this.exited = once(this.server, "exit");
    this.connection = lsp.createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => {
      this.diagnostics.set(this.nameOf(params.uri), params);
      this.waiters = this.waiters.filter((waiter) => !waiter(params));
    });
    this.connection.listen();
  }

  async initialize() {
    const workspaceFolders = [{ uri: this.uri("."), name: "test" }];
    const initializationOptions = { canShowLibrary: true };
    const params = { processId: null, rootUri: null, workspaceFolders, capabilities: {}, initializationOptions };
    await this.connection.sendRequest(lsp.InitializeRequest.type, params);
    await this.connection.sendNotification(lsp.InitializedNotification.type, {});
  }

  /** Gives the server's exit status. */
  async stop() {
    await this.connection.sendRequest(lsp.ShutdownRequest.type);
    await this.connection.sendNotification(lsp.ExitNotification.type);
    const [status] = await this.exited;
    this.connection.dispose();
    return status;
  }

  uri(name) {
    return pathToFileURL(path.resolve(this.folder, name)).href;
  }

  nameOf(uri) {
    return path.relative(this.folder, fileURLToPath(uri));
  }

  document(name) {
    const read = () => fs.readFileSync(path.join(this.folder, name), "utf8");
    return this.documents.get(name) ?? TextDocument.create(this.uri(name), "twin8", 1, read());
  }

  /** The file's next diagnostics. */
  published(name) {
    return new Promise((resolve) => {
      this.waiters.push((params) => this.nameOf(params.uri) === name && (resolve(params.diagnostics), true));
    });
  }

  /** This and the next two give the document's diagnostics. */
  open(name, text = this.document(name).getText()) {
    const textDocument = { uri: this.uri(name), languageId: "twin8", version: 1, text };
    this.documents.set(name, TextDocument.create(textDocument.uri, "twin8", 1, text));
    this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
    return this.published(name);
  }

  change(name, change) {
    const document = this.documents.get(name);
    TextDocument.update(document, [change], document.version + 1);
    this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
      textDocument: { uri: document.uri, version: document.version },
      contentChanges: [change],
    });
    return this.published(name);
  }

  replace(name, old, text) {
    return this.change(name, { range: { start: this.find(name, `|${old}`), end: this.find(name, `${old}|`) }, text });
  }

  /** The position of the bar, in the first place where the text without it is found. */
  find(name, marked) {
    const document = this.document(name);
    const offset = document.getText().indexOf(marked.replace("|", ""));
    assert.ok(offset >= 0, `${name} lacks ${marked}`);
    return document.positionAt(offset + marked.indexOf("|"));
  }

  ask(method, name, marked, more = {}) {
    const params = { textDocument: { uri: this.uri(name) }, position: marked && this.find(name, marked), ...more };
    return this.connection.sendRequest(method.includes("/") ? method : `textDocument/${method}`, params);
  }

  /** As "file:line:text", with lines from 1. */
  show({ uri, range }) {
    const name = this.nameOf(uri);
    return `${name}:${range.start.line + 1}:${this.document(name).getText(range)}`;
  }

  async definitions(name, marked) {
    return (await this.ask("definition", name, marked)).map((each) => this.show(each));
  }

  async references(name, marked) {
    const found = await this.ask("references", name, marked, { context: { includeDeclaration: false } });
    return found.map((each) => this.show(each));
  }

  async hover(name, marked) {
    return (await this.ask("hover", name, marked))?.contents.value;
  }

  async completions(name, marked) {
    return (await this.ask("completion", name, marked)).map((item) => item.label);
  }

  /** The new text of each file that would change. */
  async rename(name, marked, newName) {
    const { changes } = await this.ask("rename", name, marked, { newName });
    const edited = ([uri, edits]) => [this.nameOf(uri), TextDocument.applyEdits(this.document(this.nameOf(uri)), edits)];
    return Object.fromEntries(Object.entries(changes).map(edited));
  }
}

/** Writes the files to a new folder, whose name needs percent-encoding. The test's end removes it. */
export function makeFolder(test, files) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "twin8 é#%41-")));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  test.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts a server on the files, and opens the first. It must exit well when the test ends. */
export async function start(test, files) {
  const editor = new Editor(makeFolder(test, files));
  test.after(async () => assert.equal(await editor.stop(), 0));
  await editor.initialize();
  await editor.open(Object.keys(files)[0]);
  return editor;
}

export function lines(...texts) {
  return texts.map((text) => `${text}\n`).join("");
}
