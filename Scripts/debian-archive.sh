# shellcheck shell=bash
# Source this file.

# Runs apt-get on the system's Debian archives, with lists of its own in the current folder, so that fetching source
# code or another processor's packages needs no root and changes nothing in the system.
private_apt_get() {
    mkdir -p apt/lists/partial apt/parts
    # shellcheck disable=SC2016 # The fields are apt's own.
    apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' "Origin: Debian" "Identifier: Packages" \
        | sort -u | sed 'p; s/^deb/deb-src/' > apt/sources.list
    touch apt/status
    apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts="$PWD/apt/parts" \
        -o Dir::State::Lists="$PWD/apt/lists" -o Dir::State::Status="$PWD/apt/status" -o Dir::Cache="$PWD/apt" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
