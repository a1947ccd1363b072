package dev.weft.benchmarks.tasks;

import dev.weft.Channel;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.State;

/** The heap that one task holds while it waits to receive, among a million. */
@OperationsPerInvocation(ParkedTasks.TASKS)
public class ParkedTasks extends Row {
    static final int TASKS = 1_000_000;

    /** Reports the growth of the live heap, for each task. */
    @State(org.openjdk.jmh.annotations.Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Heap {
        public long retainedBytes;

        private static long live() {
            ManagementFactory.getMemoryMXBean().gc();
            return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        }
    }

    @Benchmark
    @Goal(value = "Heap for a task parked in `receive`", atMost = 160)
    public void weft(Heap heap) {
        Channel<Object> channel = Channel.rendezvous();
        var started = new AtomicInteger();
        long before = Heap.live();
        Weft.run(scope -> {
            for (int n = 0; n < TASKS; n++) {
                scope.launch(() -> {
                    started.incrementAndGet();
                    channel.receive();
                });
            }
            while (started.get() < TASKS) {
                Weft.yieldNow();
            }
            heap.retainedBytes = (Heap.live() - before) / TASKS;
            scope.cancel();
        });
    }

    @Benchmark
    public void kotlin(Heap heap) {
        long before = Heap.live();
        heap.retainedBytes = (KotlinTasks.parked(TASKS, Heap::live) - before) / TASKS;
    }

    @Benchmark
    @OnVirtualThreads
    public void virtualThreads(Heap heap) throws InterruptedException {
        var queue = new LinkedBlockingQueue<Object>();
        var started = new CountDownLatch(TASKS);
        var threads = new Thread[TASKS];
        Runnable receive = () -> {
            started.countDown();
            try {
                queue.take();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        long before = Heap.live();
        Arrays.setAll(threads, n -> Thread.startVirtualThread(receive));
        started.await();
        heap.retainedBytes = (Heap.live() - before) / TASKS;
        queue.addAll(Collections.nCopies(TASKS, this));
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
