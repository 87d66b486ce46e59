// Compile zips of Python in place, with the interpreter that will run them: node compile.js ZIP ...
// Importing sympy from source takes eight times as long.

import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.runPython(readFileSync("bytecode.py", "utf8"));
for (const path of process.argv.slice(2)) {
  python.FS.writeFile("/source.zip", readFileSync(path));
  python.globals.get("compile_zip")("/source.zip", "/compiled.zip");
  writeFileSync(path, python.FS.readFile("/compiled.zip"));
}
