"use strict";
const { resolve } = require("path");
const { fileURLToPath } = require("url");
const { inspect } = require("util");

const START_FOLDER = process.cwd();
const VALUE_CHARACTERS = 1000;

/** The `[file, line]` pairs of a stack trace, innermost first. */
function framesOf(stack) {
  return String(stack).split("\n").flatMap((text) => {
    const match = /^\s+at .*? \((.+):(\d+):\d+\)$/.exec(text) ?? /^\s+at (?:async )?(.+):(\d+):\d+$/.exec(text);
    if (!match || /^(node:|internal\/|eval at |<)/.test(match[1])) return [];
    const file = match[1].startsWith("file:///") ? fileURLToPath(match[1]) : resolve(START_FOLDER, match[1]);
    return [[file, Number(match[2])]];
  });
}

/** What was thrown, as a journal has it. Values that its message leaves out are added. */
function failureOf(error, show = (value) => inspect(value, { depth: 4, breakLength: Infinity })) {
  if (typeof error?.message !== "string") {
    return { message: typeof error === "string" ? error : inspect(error), frames: [] };
  }
  const isPlain = !error.name || /^(Assertion)?Error$/.test(error.name);
  let message = isPlain ? error.message : `${error.name}: ${error.message}`;
  if (error.expected !== error.actual && !error.generatedMessage && error.showDiff !== false) {
    const [expected, actual] = [error.expected, error.actual].map((value) => show(value).slice(0, VALUE_CHARACTERS));
    if (!message.includes(expected) || !message.includes(actual)) {
      message += `\nexpected: ${expected}\nactual: ${actual}`;
    }
  }
  return { message, frames: framesOf(error.stack) };
}

module.exports = { failureOf, framesOf };
