package dev.weft.durable.stack;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.migration.FrameChanges;
import dev.weft.durable.migration.FrameChanges.Member;
import dev.weft.durable.migration.FrameChanges.Version;
import java.util.Set;

/** Checks that each migration of frames leads to something in this code. One that does not would never run. */
final class MigrationTargets {
    private final Directory directory;
    private final FrameChanges changes;

    MigrationTargets(Directory directory, FrameChanges changes) {
        this.directory = directory;
        this.changes = changes;
    }

    void check() {
        changes.labels.keySet().forEach(this::checkLabel);
        changes.locals.keySet().forEach(this::checkLocal);
        changes.dropped.forEach(local -> find("dropLocal", local.method()));
        changes.versions.keySet().forEach(this::checkVersion);
    }

    private void checkLabel(Member lost) {
        StoredMethod method = find("migrateLabel", lost.method());
        if (changes.successorsOf(lost).noneMatch(label -> method.at(label).isPresent())) {
            throw new IllegalArgumentException("migrateLabel leads to \"" + changes.labels.get(lost) + "\", but \""
                    + method.name + "\" has only the labels " + method.labels());
        }
    }

    private void checkLocal(Member local) {
        Set<String> names = find("migrateLocal", local.method()).localNames();
        if (!names.contains(local.name().replace(LoopPositions.TAKEN, ""))) {
            throw new IllegalArgumentException("migrateLocal names the local " + local.name() + ", but \""
                    + local.method() + "\" stores only " + names);
        }
    }

    private void checkVersion(Version from) {
        StoredMethod method = find("migrate", from.method());
        if (from.number() >= method.version) {
            throw new IllegalArgumentException(
                    "migrate leads to version " + (from.number() + 1L) + " of \"" + method.name
                            + "\", which is at version " + method.version + ". Raise the version in its @Durable");
        }
    }

    private StoredMethod find(String migration, String method) {
        try {
            return directory.find(method);
        } catch (Refusal refusal) {
            throw new IllegalArgumentException(
                    migration + " has no target: " + refusal.getMessage(), refusal.getCause());
        }
    }
}
