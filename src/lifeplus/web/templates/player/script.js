{#- The whole script of the player. It can stand in a script element as it is, and a page may run it many times. -#}
if (!customElements.get("lifeplus-player")) (() => {
"use strict";
{{ bundle }}
player.install({{ markup }}, {{ cell_colours|tojson }});
})();
