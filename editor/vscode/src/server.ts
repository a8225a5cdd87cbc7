// The language server, and the requests that are twin8's own.
import * as vscode from "vscode";
import { LanguageClient, Location } from "vscode-languageclient/node";

export const languages = ["twin8-acorn", "twin8-zilog", "twin8-basic"];

/** A main file, and the options that it needs beside the user's. */
export interface Program {
  uri: string;
  args: string[];
  syntax: "acorn" | "zilog" | "basic";
}

export interface Test {
  name: string;
  location: Location;
  program: Program;
}

export function twin8Path(): string {
  return vscode.workspace.getConfiguration("twin8").get("path", "twin8");
}

function userArguments(): string[] {
  return vscode.workspace.getConfiguration("twin8").get("args", []);
}

export function argumentsFor(program: Program): string[] {
  return [...program.args, ...userArguments()];
}

export class Server {
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  /** Starts it afresh, with the present settings. */
  start(): void {
    this.client = this.stop().then(() => launch());
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose();
  }

  async mainFile(document: vscode.TextDocument): Promise<Program | undefined> {
    const textDocument = { uri: document.uri.toString() };
    const client = await this.client;
    return (await client?.sendRequest<Program | null>("twin8/mainFile", { textDocument })) ?? undefined;
  }

  /** Go to Definition may lead into twin8's library, which has no files. */
  async provideTextDocumentContent(uri: vscode.Uri): Promise<string | undefined> {
    const client = await this.client;
    return (await client?.sendRequest<{ text: string }>("twin8/libraryText", { uri: uri.toString() }))?.text;
  }

  async tests(): Promise<Test[]> {
    return (await (await this.client)?.sendRequest<Test[]>("twin8/tests")) ?? [];
  }
}

async function launch(): Promise<LanguageClient | undefined> {
  const client = new LanguageClient(
    "twin8",
    { command: twin8Path(), args: ["lsp", ...userArguments()] },
    {
      documentSelector: languages.map((language) => ({ scheme: "file", language })),
      initializationOptions: { canShowLibrary: true },
    },
  );
  try {
    await client.start();
    return client;
  } catch {
    void vscode.window.showErrorMessage(
      `Cannot run '${twin8Path()} lsp'. Install twin8, or check the settings twin8.path and twin8.args.`,
    );
    return undefined;
  }
}
