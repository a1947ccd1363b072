package dev.weft.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ResourceLeakDetector;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Collects the reports of Netty's leak detector. */
final class Leaks {
    private static final BlockingQueue<String> REPORTS = new LinkedBlockingQueue<>();

    private Leaks() {}

    static void watch() {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        ByteBufUtil.setLeakListener((type, records) -> REPORTS.add(records));
    }

    /** The buffers that have become unreachable without being released, since the last call. */
    static List<String> find() throws InterruptedException {
        // References are queued a collection at a time, so the second round's marker comes after all of the first's.
        for (int round = 0; round < 2; round++) {
            var queue = new ReferenceQueue<>();
            var marker = new PhantomReference<>(new Object(), queue);
            try {
                System.gc();
                queue.remove();
            } finally {
                Reference.reachabilityFence(marker);
            }
        }
        // The detector reports when it is next given something to track.
        ByteBufAllocator.DEFAULT.directBuffer(1).release();
        List<String> found = new ArrayList<>();
        REPORTS.drainTo(found);
        return found;
    }
}
