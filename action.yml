name: GraphyLoop
description: Installs GraphyLoop, without Node or Deno, and runs its gate or another command
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: Arguments for graphyloop, split at spaces and line ends. Empty only installs it
    default: gate --verify
  accept-label:
    description: The label by which a maintainer accepts weakened tests and known failures. Empty turns that off
    default: graphyloop:accept
  working-directory:
    description: The project's folder
    default: .
  release-url:
    description: A mirror of a release's files. By default, the release of this action's version
    default: ""

runs:
  using: composite
  steps:
    - name: Install GraphyLoop
      shell: bash
      env:
        MIRROR: ${{ inputs.release-url }}
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}
      run: |
        version=$(sed -n 's/^export const VERSION = "\(.*\)";$/\1/p' "$GITHUB_ACTION_PATH/embedded.ts")
        export GRAPHYLOOP_RELEASE_URL=${MIRROR:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}
        sh "$GITHUB_ACTION_PATH/install.sh" --download-to "$RUNNER_TEMP/graphyloop"
        echo "$RUNNER_TEMP/graphyloop" >> "$GITHUB_PATH"
    - name: Run GraphyLoop
      if: inputs.args != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        ACCEPT_LABEL: ${{ inputs.accept-label }}
        BASE_BRANCH: ${{ github.event.pull_request.base.ref }}
        HEAD_COMMIT: ${{ github.event.pull_request.head.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        EVENT_ACTION: ${{ github.event.action }}
        EVENT_LABEL: ${{ github.event.label.name }}
        SENDER_TYPE: ${{ github.event.sender.type }}
      run: |
        read -ra words <<< "${ARGS//[$'\r\n']/ }"
        given() { [[ " ${words[*]} " == *" $1"[\ =]* ]]; }
        # fetch COMMIT REFSPEC: gets all history, unless a full checkout already has that commit.
        fetch() {
          local how=(--quiet --no-tags --no-recurse-submodules)
          if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
            how+=(--unshallow)
          elif git cat-file -e "$1^{commit}" 2> /dev/null; then
            return
          fi
          git fetch "${how[@]}" -- origin "$2" ||
            echo "::warning::Cannot fetch the history. Give actions/checkout fetch-depth: 0"
        }
        if [[ ${words[0]} == gate ]]; then
          given --summary || words+=(--summary "$GITHUB_STEP_SUMMARY")
          if ! given --base && [[ $BASE_BRANCH ]]; then
            # The event's base.sha can be older than the commit that GitHub merged the branch into.
            base=refs/remotes/origin/$BASE_BRANCH
            fetch "$base" "+refs/heads/$BASE_BRANCH:$base"
            words+=(--base "$base")
          elif ! given --base && [[ $QUEUE_BASE ]]; then
            fetch "$QUEUE_BASE" "$QUEUE_BASE"
            words+=(--base "$QUEUE_BASE")
          fi
          if [[ $BASE_BRANCH && $EVENT_ACTION == labeled && $SENDER_TYPE != Bot ]] &&
            [[ $ACCEPT_LABEL && $EVENT_LABEL == "$ACCEPT_LABEL" ]]; then
            # A checkout by branch name may have a later push, which the maintainer did not see.
            for commit in HEAD HEAD^2; do
              if [[ $(git rev-parse --quiet --verify "$commit") == "$HEAD_COMMIT" ]]; then
                words+=(--accept-weakened --accept-failing)
                break
              fi
            done
          fi
        elif [[ ${words[*]:0:2} == "memory check" ]] && given --strict; then
          fetch HEAD "$(git rev-parse HEAD)"
        fi
        graphyloop "${words[@]}"
