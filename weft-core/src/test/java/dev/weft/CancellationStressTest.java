package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.sync.Mutex;
import dev.weft.sync.ReadWriteMutex;
import dev.weft.sync.Semaphore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Seeded rounds of random operations, while tasks are cancelled and time out. */
@ExtendWith(NoLeaks.class)
class CancellationStressTest {
    @Test
    void nothingIsLostOrDoneTwice() {
        run(300_000);
    }

    @Test
    @Tag("stress")
    void hundredMillionOperations() {
        System.out.println(run(100_000_000));
    }

    private static String run(long operations) {
        long done = 0;
        long cancelled = 0;
        int seed = 0;
        while (done < operations) {
            Round round = new Round();
            round.play(seed++);
            done += round.operations.get();
            cancelled += round.cancelled.get();
        }
        assertThat(cancelled).isPositive();
        return done + " operations in " + seed + " rounds; " + cancelled + " tasks were cut short";
    }

    private static final class Round {
        static final int PAIRS = 4;
        static final int STEPS = 2000;
        static final ThreadLocal<Object> OWNER = new ThreadLocal<>();

        final List<Channel<Integer>> channels = List.of(Channel.rendezvous(), Channel.buffered(2), Channel.unbounded());
        final Semaphore semaphore = new Semaphore(2);
        final Mutex mutex = new Mutex();
        final Lock shared = new ReentrantReadWriteLock().readLock();
        final ReadWriteMutex readWrite = new ReadWriteMutex();

        /** For each element: the sends that returned, less the receives that did. */
        final AtomicIntegerArray balance = new AtomicIntegerArray(PAIRS * STEPS);

        final AtomicIntegerArray finallies = new AtomicIntegerArray(2 * PAIRS);
        final AtomicInteger operations = new AtomicInteger();
        final AtomicInteger cancelled = new AtomicInteger();
        final AtomicInteger permitsOut = new AtomicInteger();
        final AtomicInteger sendersLeft = new AtomicInteger(PAIRS);
        final AtomicInteger receiversLeft = new AtomicInteger(PAIRS);
        final AtomicInteger entries = new AtomicInteger();
        int guarded;
        boolean writing;

        void play(int seed) {
            SplittableRandom random = new SplittableRandom(seed);
            Executor dispatcher = seed % 4 == 3 ? Dispatchers.limited(Dispatchers.cpu(), 2) : Dispatchers.cpu();
            Weft.run(dispatcher, scope -> {
                List<Task<?>> tasks = new ArrayList<>();
                for (int i = 0; i < 2 * PAIRS; i++) {
                    int id = i;
                    SplittableRandom own = random.split();
                    tasks.add(scope.launch(() -> work(id, own)));
                }
                for (int victims = 0; victims < 3; victims++) {
                    for (int turns = random.nextInt(STEPS / 2); turns > 0; turns--) {
                        Weft.yieldNow();
                    }
                    tasks.get(random.nextInt(tasks.size())).cancel();
                }
            });
            for (Channel<Integer> channel : channels) {
                for (var left = channel.tryReceive(); left.hasElement(); left = channel.tryReceive()) {
                    received(left.element());
                }
            }
            for (int i = 0; i < balance.length(); i++) {
                if (balance.get(i) != 0) {
                    throw new AssertionError("Seed " + seed + ": element " + i + " is off by " + balance.get(i));
                }
            }
            assertThat(finallies).as("seed %d", seed).containsOnly(1);
            assertThat(semaphore.availablePermits()).as("seed %d", seed).isEqualTo(2);
            assertThat(guarded).as("seed %d", seed).isEqualTo(entries.get());
            assertThat(mutex.isLocked()).as("seed %d", seed).isFalse();
            assertThat(readWrite).as("seed %d", seed).hasToString("a read-write mutex");
        }

        @Suspends
        void work(int id, SplittableRandom random) {
            boolean sends = id < PAIRS;
            int steps = 0;
            try {
                for (; steps < STEPS; steps++) {
                    Integer element = sends ? id * STEPS + steps : null;
                    if (random.nextInt(16) == 0) {
                        Weft.timeoutOrNull(Duration.ofNanos(random.nextInt(20_000)), () -> {
                            stepEitherWay(element, random);
                        });
                    } else {
                        stepEitherWay(element, random);
                    }
                }
            } catch (ChannelClosedException e) {
                assertThat(sendersLeft.get() * receiversLeft.get()).isZero();
            } catch (Cancelled e) {
                cancelled.incrementAndGet();
                throw e;
            } finally {
                operations.addAndGet(steps);
                finallies.incrementAndGet(id);
                if ((sends ? sendersLeft : receiversLeft).decrementAndGet() == 0) {
                    channels.forEach(Channel::close);
                }
            }
        }

        /** Some steps are under a plain frame or a JDK lock, so that their waits keep the thread. */
        @Suspends
        void stepEitherWay(Integer element, SplittableRandom random) {
            Object task = Weft.self();
            OWNER.set(task);
            int way = random.nextInt(32);
            try {
                if (way == 0) {
                    Plain.run(() -> step(element, random));
                } else if (way == 1) {
                    stepUnderLock(element, random);
                } else {
                    step(element, random);
                }
            } finally {
                assertThat(OWNER.get() == task).isTrue();
            }
        }

        /** Unlocking throws if the task has changed threads. */
        @Suspends
        void stepUnderLock(Integer element, SplittableRandom random) {
            shared.lock();
            try {
                step(element, random);
            } finally {
                shared.unlock();
            }
        }

        /** Every wait for an element includes the buffered channel, so senders and receivers cannot all be stuck. */
        @Suspends
        void step(Integer element, SplittableRandom random) {
            boolean pause = random.nextInt(4) == 0;
            switch (random.nextInt(8)) {
                case 0 ->
                    semaphore.withPermit(() -> {
                        try {
                            check(permitsOut.incrementAndGet() <= 2);
                            pause(pause);
                        } finally {
                            permitsOut.decrementAndGet();
                        }
                    });
                case 1 ->
                    mutex.withLock(() -> {
                        int seen = guarded;
                        pause(pause);
                        guarded = seen + 1;
                        entries.incrementAndGet();
                    });
                case 2 ->
                    readWrite.withWriteLock(() -> {
                        check(!writing);
                        writing = true;
                        try {
                            pause(pause);
                        } finally {
                            writing = false;
                        }
                    });
                case 3 ->
                    readWrite.withReadLock(() -> {
                        pause(pause);
                        check(!writing);
                    });
                case 4, 5 -> {
                    Channel<Integer> channel = channels.get(1);
                    if (element == null) {
                        received(channel.receive());
                    } else {
                        channel.send(element);
                        balance.incrementAndGet(element);
                    }
                }
                default ->
                    Select.of(
                            clause(0, element),
                            clause(1, element),
                            pause ? clause(2, element) : Select.onTimeoutDo(Duration.ofNanos(1), () -> {}));
            }
        }

        Clause<Void, RuntimeException> clause(int index, Integer element) {
            Channel<Integer> channel = channels.get(index);
            return element == null
                    ? channel.onReceiveDo(this::received)
                    : channel.onSendDo(element, () -> balance.incrementAndGet(element));
        }

        void received(int element) {
            balance.decrementAndGet(element);
        }

        @Suspends
        static void pause(boolean really) {
            if (really) {
                Weft.yieldNow();
            }
        }

        static void check(boolean exclusive) {
            if (!exclusive) {
                throw new AssertionError("A lock let in one too many");
            }
        }
    }
}
