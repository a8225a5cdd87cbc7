// F5: runs `twin8 dap` on the main file of the open source.
import * as vscode from "vscode";
import { argumentsFor, languages, Program, Server, twin8Path } from "./server";

export function launchConfiguration(program: Program): vscode.DebugConfiguration {
  return {
    type: "twin8",
    request: "launch",
    name: "twin8",
    program: vscode.Uri.parse(program.uri).fsPath,
    args: argumentsFor(program),
  };
}

/** Without a launch.json the configuration is empty. One that names no program gets the same. */
async function complete(
  server: Server,
  configuration: vscode.DebugConfiguration,
): Promise<vscode.DebugConfiguration | undefined> {
  if (configuration.program) {
    return configuration;
  }
  const document = vscode.window.activeTextEditor?.document;
  const program = document && languages.includes(document.languageId) && (await server.mainFile(document));
  if (!program) {
    void vscode.window.showErrorMessage("Open a saved source for twin8 to run.");
    return undefined;
  }
  const ownArguments = (configuration.args ?? []) as string[];
  return {
    ...launchConfiguration(program),
    ...configuration,
    args: [...argumentsFor(program), ...ownArguments],
  };
}

export function registerDebugging(server: Server): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugConfigurationProvider("twin8", {
      resolveDebugConfiguration: async (_folder, configuration) => {
        const completed = await complete(server, configuration);
        return completed && { window: !completed.test, ...completed };
      },
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("twin8", {
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(twin8Path(), ["dap"], { cwd: session.workspaceFolder?.uri.fsPath }),
    }),
  ];
}
