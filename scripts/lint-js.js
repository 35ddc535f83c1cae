// Lints and type-checks every script that eslint.config.js does not exempt.
// Plain `tsc` will not do: it also reports the errors of each exempt module that a checked one imports.
import { ESLint } from "eslint";
import ts from "typescript";

const eslint = new ESLint();
const results = await eslint.lintFiles(".");
process.stdout.write(await (await eslint.loadFormatter()).format(results));

const files = results.map(({ filePath }) => filePath);
const program = ts.createProgram(files, {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
});
const errors = ts.sortAndDeduplicateDiagnostics(files.flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file))));
process.stdout.write(ts.formatDiagnostics(errors, ts.createCompilerHost({})));

const problems = results.flatMap(({ messages }) => messages).length + errors.length;
console.log(`Scripts checked: ${files.length}. Problems: ${problems}.`);
process.exitCode = problems ? 1 : 0;
