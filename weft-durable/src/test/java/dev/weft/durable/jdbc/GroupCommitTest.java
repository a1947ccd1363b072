package dev.weft.durable.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
    private final List<List<String>> groups = new ArrayList<>();

    @Test
    void writersThatWaitShareACommit() throws Exception {
        assertThat(submitTogether("a", "b", "c")).containsExactly("a!", "b!", "c!");
        assertThat(groups).hasSize(1);
    }

    @Test
    void oneBadWriteFailsAlone() throws Exception {
        assertThat(submitTogether("a", "bad", "c")).containsExactly("a!", "bad", "c!");
    }

    @Test
    void anOutageFailsAllAndIsNotTriedAgain() throws Exception {
        assertThat(submitTogether("a", "outage")).containsExactly("outage", "outage");
        assertThat(groups).hasSize(1);
    }

    @Test
    void aWriterThatCrashesStrandsNobody() throws Exception {
        assertThat(submitTogether("crash", "b")).containsExactly("crash", "the write was abandoned");
    }

    private List<String> write(List<String> group) throws SQLException {
        groups.add(group);
        for (String input : group) {
            switch (input) {
                case "bad", "outage" -> throw new SQLException(input);
                case "crash" -> throw new OutOfMemoryError(input);
                default -> {}
            }
        }
        return group.stream().map(input -> input + "!").toList();
    }

    /** Each writer's result, or the message of its failure. */
    private List<String> submitTogether(String... inputs) throws InterruptedException {
        ReentrantLock lock = new ReentrantLock(true);
        GroupCommit<String, String> commits =
                new GroupCommit<>(lock, this::write, e -> e.getMessage().equals("bad"));
        List<FutureTask<String>> writers = new ArrayList<>();
        lock.lock();
        try {
            for (String input : inputs) {
                FutureTask<String> writer = new FutureTask<>(() -> commits.submit(input));
                writers.add(writer);
                new Thread(writer).start();
                while (lock.getQueueLength() < writers.size()) {
                    LockSupport.parkNanos(100_000);
                }
            }
        } finally {
            lock.unlock();
        }
        List<String> outcomes = new ArrayList<>();
        for (FutureTask<String> writer : writers) {
            try {
                outcomes.add(writer.get());
            } catch (ExecutionException e) {
                outcomes.add(e.getCause().getMessage());
            }
        }
        return outcomes;
    }
}
