// Prints the folder of the programs of the conda-forge packages that it is given.
import { condaTools } from "./cache.ts";

console.log(condaTools(...process.argv.slice(2)));
