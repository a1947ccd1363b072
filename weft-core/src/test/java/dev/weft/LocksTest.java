package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.sync.Condition;
import dev.weft.sync.Latch;
import dev.weft.sync.Mutex;
import dev.weft.sync.ReadWriteMutex;
import dev.weft.sync.Semaphore;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
@Blocking
class LocksTest {
    private final Manual manual = new Manual();
    private final List<Object> log = new ArrayList<>();
    private final Scope tasks = Scope.open(manual, log::add);
    private final Mutex mutex = new Mutex("m");
    private final Latch gate = new Latch(1);

    private Task<?> start(SuspendingRunnable<?> body) {
        Task<?> task = tasks.launch("t", body);
        manual.drain();
        return task;
    }

    @Test
    void misuseIsAnErrorThatNamesTheHolder() {
        start(() -> mutex.withLock(() -> mutex.lock()));
        assertThat((Throwable) log.get(0)).hasMessageContaining("mutex \"m\" held by task \"t\"");
        assertThatThrownBy(mutex::unlock).hasMessageContaining("not locked");
        assertThatThrownBy(() -> mutex.newCondition().await()).hasMessageContaining("must lock the mutex first");
        ReadWriteMutex lock = new ReadWriteMutex();
        assertThatThrownBy(() -> lock.withReadLock(() -> lock.withWriteLock(() -> 1)))
                .hasMessageContaining("not reentrant");
    }

    @Test
    void tryLockRecordsTheHolder() {
        start(() -> {
            log.add(mutex.tryLock());
            log.add(mutex.tryLock());
            mutex.lock();
        });
        assertThat(log).hasSize(3).startsWith(true, false);
        assertThat((Throwable) log.get(2)).hasMessageContainingAll("held by task \"t\"", "not reentrant");
        assertThatThrownBy(() -> mutex.newCondition().await()).hasMessageContaining("must lock the mutex first");
        mutex.unlock();
        assertThat(mutex.tryLock()).isTrue();
        assertThatThrownBy(() -> mutex.lock()).hasMessageContainingAll("held by Thread", "not reentrant");
    }

    @Test
    void overtakenWaiterIsHandedTheMutex() {
        mutex.lock();
        start(() -> mutex.withLock(() -> log.add(1)));
        mutex.unlock();
        mutex.lock();
        manual.drain();
        mutex.unlock();
        assertThat(mutex.tryLock()).isFalse();
        manual.drain();
        assertThat(log).containsExactly(1);
    }

    @Test
    void wakeUpPassesOnFromACancelledWaiter() {
        mutex.lock();
        Task<?> first = start(() -> mutex.withLock(() -> log.add(1)));
        start(() -> mutex.withLock(() -> log.add(2)));
        mutex.unlock();
        mutex.lock();
        first.cancel();
        manual.drain();
        mutex.unlock();
        manual.drain();
        assertThat(log).containsExactly(2);
    }

    @Test
    void manyWaitersOnAnInlineExecutorUseConstantStack() {
        Scope inline = Scope.open(Runnable::run, log::add);
        mutex.lock();
        for (int i = 0; i < 20_000; i++) {
            inline.launch(() -> mutex.withLock(() -> log.add(0)));
        }
        mutex.unlock();
        assertThat(log).hasSize(20_000).containsOnly(0);
    }

    @Test
    void cancelledConditionWaitRetakesTheMutexAndUsesNoSignal() {
        Condition condition = mutex.newCondition();
        Task<?> first = start(() -> mutex.withLock(() -> condition.await()));
        Task<?> second = start(() -> mutex.withLock(() -> condition.await()));
        mutex.lock();
        first.cancel();
        condition.signal();
        manual.drain();
        assertThat(first.isDone()).isFalse();
        mutex.unlock();
        manual.drain();
        assertThat(List.of(first.isDone(), second.isDone(), mutex.isLocked())).containsExactly(true, true, false);
        assertThat(log).isEmpty();
    }

    @Test
    void signalAllWakesThoseWaitingInOrderAndNoLaterOne() {
        Condition condition = mutex.newCondition();
        for (String name : List.of("first", "second", "late")) {
            if (name.equals("late")) {
                condition.signalAll();
            }
            start(() -> mutex.withLock(() -> {
                condition.await();
                log.add(name);
            }));
        }
        assertThat(log).containsExactly("first", "second");
        condition.signal();
        manual.drain();
        assertThat(log).containsExactly("first", "second", "late");
    }

    @Test
    void readersWaitBehindAWriterUntilItGivesUp() {
        ReadWriteMutex lock = new ReadWriteMutex();
        start(() -> lock.withReadLock(() -> gate.await()));
        Task<?> writer = start(() -> lock.withWriteLock(() -> log.add("write")));
        start(() -> lock.withReadLock(() -> log.add("read")));
        assertThat(log).isEmpty();
        writer.cancel();
        manual.drain();
        assertThat(log).containsExactly("read");
        gate.countDown();
        manual.drain();
        assertThat(lock).hasToString("a read-write mutex");
    }

    @Test
    void permitGivenToACancelledWaiterComesBack() {
        Semaphore semaphore = new Semaphore(0);
        Task<?> waiter = start(() -> semaphore.withPermit(() -> gate.await()));
        semaphore.release();
        waiter.cancel();
        assertThat(semaphore.tryAcquire()).isFalse();
        manual.drain();
        assertThat(semaphore.availablePermits()).isOne();
    }

    @Test
    void threadsAndCoroutinesShareAMutex() {
        SuspendingRunnable<RuntimeException> fill = () -> {
            for (int i = 0; i < 5000; i++) {
                mutex.withLock(() -> log.add(0));
            }
        };
        Weft.run(scope -> {
            for (int i = 0; i < 3; i++) {
                scope.launch(fill);
                scope.launch(() -> Weft.blocking(() -> fill.run()));
            }
        });
        assertThat(log).hasSize(30_000);
    }
}
