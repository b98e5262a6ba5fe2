# shellcheck shell=sh
# The source archive, for the tests that use Tenon from outside the checkout.

commit_everything() {
  git init --quiet && git add --all &&
    git -c user.name=test -c user.email=test@example.com commit --quiet --message Tenon
}

# unpack_release FOLDER...: fills each with the archive that `meson dist` makes. That takes only
# what is committed, so it is given a repository of the files as they are now.
unpack_release() (
  repository=$(mktemp -d)
  trap 'rm -rf "$repository"' EXIT
  copy_checkout "$repository" && cd "$repository" && commit_everything &&
    meson_setup build -Dexamples=false -Dtests=false || exit
  report=$(meson dist -C build --no-tests --formats gztar 2>&1) || die "$report"
  for folder in "$@"; do
    unpack build/meson-dist/tenon-*.tar.gz "$folder" || exit
  done
)

# unpack ARCHIVE FOLDER: the contents of the archive's one folder.
unpack() { mkdir -p "$2" && tar --extract --file "$1" --strip-components 1 --directory "$2"; }

# install_release FOLDER PREFIX: installs an unpacked release, and speaks only of a failure.
install_release() { report=$("$1/dev" install "$2" 2>&1) || { echo "$report" >&2 && return 1; }; }

# finds_the_slope COMMAND...: runs the first program of a guide, which fits a line.
finds_the_slope() { "$@" | grep -x 'slope: 3.000'; }
