#!/bin/sh
# Runs memlint. Where it is missing, this says so once and blocks nothing.
if command -v memlint >/dev/null 2>&1; then
  # An unrelated program of this name would exit 2, which blocks.
  memlint agent-hook || exit 1
  exit 0
fi
state=${CLAUDE_PLUGIN_DATA:-${XDG_STATE_HOME:-$HOME/.local/state}/memlint}
if [ ! -e "$state/told-to-install" ] && mkdir -p "$state" 2>/dev/null && touch "$state/told-to-install" 2>/dev/null; then
  echo '{"systemMessage": "The memlint plugin needs the memlint command. Install it with `pipx install` and the path or git URL that you added as the marketplace. Do not install it by name: that is another project."}'
fi
exit 0
