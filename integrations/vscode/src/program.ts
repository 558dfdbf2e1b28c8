/** Finding the memlint program. */

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";

const HOW_TO_INSTALL =
  'Run "pipx install ." in a clone of memlint, or set memlint.path. Do not install it by name: that is another project.';
const PATIENCE_MS = 20_000;

/** The program that the setting names, or else the one on `PATH`. Throws an error that tells the user what to do. */
export async function findProgram(setting: string, folder: string | undefined): Promise<string> {
  const program = candidates(setting || "memlint", folder).find(isProgram);
  if (program === undefined) {
    const problem = setting ? `memlint.path names ${setting}, which is not a program.` : "memlint is not on PATH.";
    throw new Error(`${problem} ${HOW_TO_INSTALL}`);
  }
  if (!(await hasServer(program))) {
    throw new Error(`${program} is too old, or is not the linter of agent memory. ${HOW_TO_INSTALL}`);
  }
  return program;
}

function candidates(name: string, folder: string | undefined): string[] {
  const endings = process.platform === "win32" ? ["", ".exe"] : [""];
  return places(name, folder).flatMap((place) => endings.map((ending) => place + ending));
}

function places(name: string, folder: string | undefined): string[] {
  if (path.basename(name) !== name) {
    return [path.resolve(folder ?? homedir(), name.replace(/^~(?=[\\/])/, homedir))];
  }
  // A relative entry would find a file of the workspace, as would leaving the search to Windows.
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((entry) => path.isAbsolute(entry));
  return folders.map((entry) => path.join(entry, name));
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

async function hasServer(program: string): Promise<boolean> {
  try {
    const { stdout } = await promisify(execFile)(program, ["server", "--help"], { timeout: PATIENCE_MS });
    return stdout.includes("--stdio");
  } catch {
    return false;
  }
}
