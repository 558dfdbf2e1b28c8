import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, it } from "node:test";
import { findProgram } from "../src/program";
import { write } from "./workbench";

const folder = fs.mkdtempSync(path.join(tmpdir(), "memlint-program-"));
const program = path.join(folder, "tools/memlint");
write(folder, { "tools/memlint": "#!/bin/sh\necho --stdio\n", "text/memlint": "", "folder/memlint/a": "" });
after(() => fs.rmSync(folder, { recursive: true }));

it("finds the program by a path from the home folder or from the workspace", async () => {
  process.env.HOME = folder;
  assert.equal(await findProgram("~/tools/memlint", "/"), program);
  assert.equal(await findProgram("./memlint", path.dirname(program)), program);
});

it("passes over what is on PATH but is no program", async () => {
  process.env.PATH = ["text", "folder", "tools"].map((name) => path.join(folder, name)).join(path.delimiter);
  assert.equal(await findProgram("", undefined), program);
});

it("does not take a file of the working directory through a relative entry of PATH", async () => {
  process.chdir(folder);
  process.env.PATH = "tools";
  await assert.rejects(findProgram("", folder), /not on PATH/);
});
