// The build replaces this module with its values, so that a command need not read all SQL to find the store up to date.
import { digestOf } from "../model/ids.ts";
import { fileViewStatements } from "./file-views.ts";
import { NOWHERE } from "./layout.ts";
import { sqlVersion } from "./sql-models.ts";

/** Changes with any SQL that decides what compaction stores. */
export const STEPS_VERSION = sqlVersion("steps");

export const VIEWS_VERSION = digestOf([sqlVersion("views"), fileViewStatements(NOWHERE, null)], 8);
