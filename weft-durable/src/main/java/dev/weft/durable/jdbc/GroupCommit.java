package dev.weft.durable.jdbc;

import dev.weft.durable.store.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets writers share a commit. Each queues its write and then takes the connection's lock; whoever finds its own still
 * unwritten writes all that are queued. A lone writer therefore waits for nobody, and there is no thread to hand over to.
 * The lock must be fair, so that those who were written for leave before the next group forms.
 */
final class GroupCommit<I, O> {
    private static final int MAX_GROUP = 256;

    /** Commits all of the writes or none, and returns a result for each. */
    interface Writer<I, O> {
        List<O> write(List<I> group) throws SQLException;
    }

    /** All but {@code input} is under the lock. */
    private static final class Entry<I, O> {
        final I input;
        boolean taken;

        @Nullable
        O result;

        @Nullable
        SQLException failure;

        Entry(I input) {
            this.input = input;
        }
    }

    private final Queue<Entry<I, O>> queue = new ConcurrentLinkedQueue<>();
    private final Lock lock;
    private final Writer<I, O> writer;
    private final Predicate<SQLException> mayBeOneWritesFault;

    GroupCommit(Lock lock, Writer<I, O> writer, Predicate<SQLException> mayBeOneWritesFault) {
        this.lock = lock;
        this.writer = writer;
        this.mayBeOneWritesFault = mayBeOneWritesFault;
    }

    O submit(I input) throws SQLException {
        Entry<I, O> own = new Entry<>(input);
        queue.add(own);
        lock.lock();
        try {
            while (!own.taken) {
                write(takeGroup());
            }
            if (own.result == null) {
                // There is neither a result nor a failure if the thread that wrote the group threw an Error.
                throw Sql.copy(Objects.requireNonNullElse(own.failure, new SQLException("the write was abandoned")));
            }
            return own.result;
        } finally {
            lock.unlock();
        }
    }

    private List<Entry<I, O>> takeGroup() {
        List<Entry<I, O>> group = new ArrayList<>();
        while (group.size() < MAX_GROUP && !queue.isEmpty()) {
            Entry<I, O> entry = queue.remove();
            entry.taken = true;
            group.add(entry);
        }
        return group;
    }

    private void write(List<Entry<I, O>> group) {
        try {
            List<O> results =
                    writer.write(group.stream().map(entry -> entry.input).toList());
            for (int i = 0; i < group.size(); i++) {
                group.get(i).result = results.get(i);
            }
        } catch (SQLException failure) {
            if (group.size() > 1 && mayBeOneWritesFault.test(failure)) {
                group.forEach(entry -> write(List.of(entry)));
            } else {
                group.forEach(entry -> entry.failure = failure);
            }
        }
    }
}
