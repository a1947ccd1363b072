package dev.weft.durable.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes one process the worker of a SQLite file. The system frees the lock when that process dies, so its successor
 * knows at once that every running run is an orphan, and needs no lease to lapse.
 */
final class WorkerLock {
    /** Closing any channel to a file frees all of this process's locks on it, so a second must not even be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private WorkerLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static WorkerLock take(Path database) throws IOException {
        Path real = database.toRealPath();
        Path file = real.resolveSibling(real.getFileName() + "-lock");
        if (HELD.add(file)) {
            FileChannel channel = null;
            boolean locked = false;
            try {
                channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                locked = channel.tryLock() != null;
                if (locked) {
                    return new WorkerLock(file, channel);
                }
            } finally {
                if (!locked) {
                    release(file, channel);
                }
            }
        }
        throw new IllegalStateException("Another engine is running the workflows of " + database
                + ". A SQLite file has one worker; others may start and signal runs without registering any."
                + " For several workers, use Engine.postgres");
    }

    void release() throws IOException {
        release(file, channel);
    }

    private static void release(Path file, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            HELD.remove(file);
        }
    }
}
