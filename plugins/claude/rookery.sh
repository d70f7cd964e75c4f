#!/bin/sh
# Starts Rookery for Claude Code's plugin. The repository holds no build, so this finds an installed one.

role=$1
problem=

# A harness that was started from a desktop lacks the folders that a shell's profile adds.
PATH="$PATH:$HOME/.local/bin:$HOME/.npm-global/bin:$HOME/.volta/bin:/opt/homebrew/bin:/usr/local/bin"
for folder in "${NVM_DIR:-$HOME/.nvm}"/versions/node/*/bin; do
  if [ -x "$folder/rookery" ] && ! command -v rookery >/dev/null; then PATH="$folder:$PATH"; fi
done

# This is there when the plugin runs in place, from a built clone.
built="${0%/*}/../../dist/cli.cjs"
if ! command -v node >/dev/null; then
  problem="Node was not found. Install Node 20.20 or later, then restart Claude Code."
elif command -v rookery >/dev/null; then
  set -- rookery "$@"
elif [ -f "$built" ]; then
  set -- node "$built" "$@"
else
  problem="its command was not found. In a clone of its repository, run 'npm ci && npm install --global \"./\$(npm pack --silent)\"', then restart Claude Code."
fi

if [ "$role" != hook ]; then
  [ -n "$problem" ] || exec "$@"
  echo "Rookery is off: $problem" >&2
  exit 1
fi

if [ -z "$problem" ]; then
  "$@"
elif grep -q '"hook_event_name" *: *"SessionStart"'; then
  # Once, and not on every prompt.
  printf '{"systemMessage":"Rookery is off: %s"}\n' "$(printf %s "$problem" | sed 's/"/\\"/g')"
fi
# Even an install that cannot start must not fail a turn.
exit 0
