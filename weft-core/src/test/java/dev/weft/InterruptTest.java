package dev.weft;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class InterruptTest {
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "io", "limited", "single"})
    void interruptOfOneTaskNeverReachesTheNext(String name) {
        AtomicInteger reached = new AtomicInteger();
        try (var single = Dispatchers.single("interrupted")) {
            Executor dispatcher = switch (name) {
                case "cpu" -> Dispatchers.cpu();
                case "io" -> Dispatchers.io();
                case "limited" -> Dispatchers.limited(Dispatchers.cpu(), 1);
                default -> single;
            };
            Weft.run(dispatcher, scope -> {
                for (int i = 0; i < 200; i++) {
                    scope.launch(() -> {
                        if (Thread.currentThread().isInterrupted()) {
                            reached.incrementAndGet();
                        }
                        Thread.currentThread().interrupt();
                    });
                }
            });
        }
        assertThat(reached).hasValue(0);
    }

    @Test
    void cancellingBlockingInAFileLockIsNoFailure(@TempDir Path folder) throws Exception {
        CountDownLatch begun = new CountDownLatch(1);
        try (FileChannel file = FileChannel.open(folder.resolve("lock"), CREATE, WRITE)) {
            Weft.run(scope -> {
                scope.launch(() -> Weft.blocking(() -> {
                    begun.countDown();
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.park();
                    }
                    file.lock();
                }));
                Weft.blocking(() -> begun.await());
                scope.cancel();
            });
            assertThat(file.isOpen())
                    .as("the interrupt ended the call, and so closed the file")
                    .isFalse();
        }
    }
}
