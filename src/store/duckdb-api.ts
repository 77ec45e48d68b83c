// Imported on first use. A dynamic import of the CommonJS package itself would lose its named exports in the bundle.
import { textDecoder } from "@duckdb/node-api/lib/vectors/dataAccessors.js";

export { DuckDBInstance, LIST, listValue, StatementType, VARCHAR } from "@duckdb/node-api";

// The package drops a value's leading U+FEFF, with no option against it, so a relabel or a restore would alter facts.
const exactDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
textDecoder.decode = exactDecoder.decode.bind(exactDecoder);
