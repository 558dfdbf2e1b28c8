"""The runners' own subcommands, which a script of the same name cannot replace. Aliases count too."""

PNPM = """
    access add adduser approve-builds audit bin bugs c cache cat-file cat-index ci clean-install completion config
    create dedupe deploy deprecate dislink dist-tag dlx docs doctor edit env exec fetch find find-hash get help home i
    ic ignored-builds import info init install install-clean install-test issues it la licenses link list ll ln login
    logout ls m multi outdated owner pack patch patch-commit patch-remove ping pkg prefix profile prune publish rb
    rebuild recursive remove repo restart rm root s se search self-update server set set-script setup show star stars
    store team token un uni uninstall unlink unpublish unstar up update upgrade v version view whoami why
"""
"""Of pnpm 10, with those that it hands to npm."""
YARN = """
    access add audit autoclean bin cache config constraints create dedupe dlx exec explain generate-lock-entry
    global help import info init install licenses link list login logout node npm outdated owner pack patch patch-commit
    plugin policies publish rebuild remove search set stage tag team unlink unplug up upgrade upgrade-interactive
    version versions why workspaces
"""
"""Of Yarn 1 and Yarn 4, without `check`, which is a usual name for a script since Yarn 2."""
BUN = """
    add audit auth build ci cloud config create dedupe deploy exec help i info init install link list login logout
    outdated patch pm prune publish remove repl rm test unlink update upgrade use whoami why x
"""
"""Of Bun 1.5, with those that it reserves."""
COMPOSER = """
    about archive audit browse bump check-platform-reqs clear-cache config create-project depends diagnose dump-autoload
    exec fund global help home i info init install licenses list outdated prohibits reinstall remove require search
    self-update show status suggests update upgrade validate why why-not
"""
MISE = """
    activate b backends bin-paths cache cfg completion config deactivate doctor dr e edit en env exec fmt gen generate
    github help i implode install install-into latest link list ln lock ls ls-remote mcp outdated p plugins prep prepare
    prune registry remove reshim rm search self-update set settings sh shell shell-alias sync t tasks test-tool tool
    tool-alias tool-stub trust u uninstall unset unuse up upgrade use v version w watch where which x
"""
