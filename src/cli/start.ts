#!/usr/bin/env node
// All of dist/cli.js: even the guard starts quicker from bytecode.
import { main } from "./main.ts";

void main(process.argv.slice(2));
