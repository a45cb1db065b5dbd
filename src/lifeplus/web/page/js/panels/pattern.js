/** The heading and the Pattern panel. Everything that a file says of its pattern is shown as plain text. */
import { definitions, find } from "../dom.js";
import { save } from "../net/autosave.js";
import { figure, language, say } from "../preferences.js";
import { watch } from "../state.js";
import { exhibitOf, shortened, titleOf, worldText } from "./phrases.js";

watch(
  ({ name, author, comments, world, game }) => [name, author, comments, world.text, Boolean(game), save.name],
  (status) => {
    const title = save.name ?? titleOf(status);
    const about = exhibitOf(status)?.about;
    const seed = status.comments.match(/^seed (\d+)$/m);
    find("#title").textContent = shortened(title);
    find("#pattern-name").textContent = title;
    find("#world").textContent = `${worldText(status.world)}${seed ? ` · ${say("seed", { n: seed[1] })}` : ""}`;
    find("#pattern-author").textContent = status.author;
    find("#pattern-comments").textContent = about ? about[language()] : status.comments;
    document.title = `${title} – lifeplus`;
  },
);
watch(
  ({ bounds, world, engine }) => find("#pattern").hidden || [bounds, world.text, engine],
  ({ bounds, world, engine }) => {
    const sides = bounds?.min.map((low, axis) => figure(BigInt(bounds.max[axis]) - BigInt(low) + 1n));
    const facts = definitions([
      [say("rule"), world.text],
      [say("size"), sides?.join(" × ")],
      [say("engine"), engine],
    ]);
    find("#pattern-facts").replaceChildren(...facts);
  },
);
