package dev.weft.durable.jdbc;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;

/**
 * One engine's use of a SQLite file, and the lock that makes it the file's only worker. The system frees that lock when
 * the process dies, so the next worker knows at once that every running run is an orphan.
 *
 * <p>On POSIX systems, closing any descriptor of a file frees all the locks that the process has on it. So a process must
 * not open a lock file that it has locked, nor open a database through two copies of SQLite's native library, which would
 * free each other's locks and could then delete a WAL that is in use. Each class loader has its own static fields, so the
 * files in use are recorded in the system properties, which the whole JVM shares.
 */
final class SqliteFile {
    private static final String PROPERTY = "dev.weft.durable.sqlite.";

    /** The property that names the copy of the driver, followed by one {@code +} for each engine that has the file open. */
    private final String openProperty;

    private final String workerProperty;
    private final Path lockFile;
    private @Nullable FileChannel lock;

    private SqliteFile(Path real) {
        this.openProperty = PROPERTY + "open:" + real;
        this.workerProperty = PROPERTY + "worker:" + real;
        this.lockFile = real.resolveSibling(real.getFileName() + "-lock");
    }

    /** Creates the file's folder if it is missing, and records that the file is in use. It does not open the file. */
    static SqliteFile reserve(Path absolute) throws SQLException {
        SqliteFile file;
        try {
            Path folder = absolute.getParent();
            if (folder != null && !Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            file = new SqliteFile(
                    folder == null || Files.exists(absolute)
                            ? absolute.toRealPath()
                            : folder.toRealPath().resolve(absolute.getFileName()));
        } catch (IOException e) {
            throw new SQLException("its folder cannot be made: " + e, e);
        }
        String driver = "driver " + System.identityHashCode(SQLiteConnection.class) + " ";
        Object users = System.getProperties()
                .merge(
                        file.openProperty,
                        driver + "+",
                        (old, one) -> old.toString().startsWith(driver) ? old + "+" : old);
        if (!String.valueOf(users).startsWith(driver)) {
            throw new SQLException("an engine in another class loader has it open, through another copy of the SQLite"
                    + " driver. Close that engine first, or load sqlite-jdbc from a class loader that both share");
        }
        return file;
    }

    /** Takes the worker's lock, unless this engine has it. Returns false if another engine has it. */
    synchronized boolean tryLock() throws SQLException {
        if (lock != null) {
            return true;
        }
        if (System.getProperties().putIfAbsent(workerProperty, "locked") != null) {
            return false;
        }
        boolean locked = false;
        try {
            FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            lock = channel;
            locked = channel.tryLock() != null;
            return locked;
        } catch (IOException e) {
            throw new SQLException("its lock file cannot be taken: " + e, e);
        } finally {
            if (!locked) {
                closeLock();
            }
        }
    }

    synchronized void unlock() throws SQLException {
        if (lock != null) {
            closeLock();
        }
    }

    private void closeLock() throws SQLException {
        FileChannel channel = lock;
        lock = null;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw new SQLException("its lock file cannot be freed: " + e, e);
        } finally {
            System.getProperties().remove(workerProperty);
        }
    }

    /** Frees the lock and the reservation. Call it once, after the connections are closed. */
    void release() throws SQLException {
        try {
            unlock();
        } finally {
            System.getProperties().computeIfPresent(openProperty, (key, users) -> {
                String text = users.toString();
                return text.endsWith("++") ? text.substring(0, text.length() - 1) : null;
            });
        }
    }
}
