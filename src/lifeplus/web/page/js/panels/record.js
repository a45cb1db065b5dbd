/** The game record, newest first. */
import { chip, find, make } from "../dom.js";
import { figure, language, say } from "../preferences.js";
import { lab, on } from "../state.js";

/** @import {RecordLine} from "../types.js" */

let shown = "";

/** @param {RecordLine} line */
function item({ generation, chips, squares, player, action, square }) {
  const move = player ? [chip(player), ` ${action === "place" ? "+" : "−"}${square} → `] : [];
  const position = squares?.replace(/\w+(?=:)/g, (name) => say(name).toLowerCase());
  const details = position ? [make("small", {}, position)] : [];
  return make("li", {}, make("span", {}, figure(generation)), make("strong", {}, ...move, chips), ...details);
}

on(["status", "frame", "look"], () => {
  const record = lab.frame?.record;
  const wanted = JSON.stringify([record, language()]);
  if (find("#game").hidden || wanted === shown) return;
  shown = wanted;
  find("#record-note").textContent = say(record ? "recordKey" : "noRecord");
  find("#record").replaceChildren(...(record ?? []).map(item).reverse());
});
