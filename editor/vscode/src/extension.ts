// Joins VS Code to `twin8 lsp`, `twin8 dap` and `twin8 test`, which do the work.
import * as vscode from "vscode";
import { registerDebugging } from "./debugging";
import { Server } from "./server";
import { TestExplorer } from "./testing";

const server = new Server();

/**
 * A suffix such as .asm does not tell the syntax, so the server is asked. A document is asked
 * about only once, so that a language that the user then chooses is kept.
 */
function syntaxChooser(): (document: vscode.TextDocument) => Promise<void> {
  const seen = new WeakSet<vscode.TextDocument>();
  return async (document) => {
    if (document.languageId !== "twin8-acorn" || seen.has(document)) {
      return;
    }
    seen.add(document);
    if ((await server.mainFile(document))?.syntax === "zilog") {
      await vscode.languages.setTextDocumentLanguage(document, "twin8-zilog");
    }
  };
}

export function activate(context: vscode.ExtensionContext): void {
  server.start();
  const explorer = new TestExplorer(server);
  const chooseSyntax = syntaxChooser();
  context.subscriptions.push(
    explorer,
    ...registerDebugging(server),
    vscode.workspace.registerTextDocumentContentProvider("twin8-library", server),
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.map(({ document }) => chooseSyntax(document))),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("twin8")) {
        server.start();
        await explorer.refresh();
      }
    }),
  );
  for (const { document } of vscode.window.visibleTextEditors) {
    void chooseSyntax(document);
  }
  void explorer.refresh();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
