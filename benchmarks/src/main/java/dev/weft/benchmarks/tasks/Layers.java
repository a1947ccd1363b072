package dev.weft.benchmarks.tasks;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinLayers;

/** Six layers of interface calls with three implementations each, which the JIT cannot inline. The last may give way. */
@SuppressWarnings("ArrayRecordComponent")
final class Layers {
    static final int REQUESTS = 100_000;
    private static final int LAYERS = 6;

    interface Layer {
        @Suspends
        int call(int n);
    }

    private record AddingLayer(Layer[] below, boolean waits) implements Layer {
        @Override
        public int call(int n) {
            return (below.length == 0 ? leaf(n, waits) : below[(n + 0) % 3].call(n + 1)) + 1;
        }
    }

    private record MixingLayer(Layer[] below, boolean waits) implements Layer {
        @Override
        public int call(int n) {
            return (below.length == 0 ? leaf(n, waits) : below[(n + 1) % 3].call(n + 1)) ^ 5;
        }
    }

    private record ScalingLayer(Layer[] below, boolean waits) implements Layer {
        @Override
        public int call(int n) {
            return (below.length == 0 ? leaf(n, waits) : below[(n + 2) % 3].call(n + 1)) * 3;
        }
    }

    interface PlainLayer {
        int call(int n);
    }

    private record AddingPlainLayer(PlainLayer[] below, boolean waits) implements PlainLayer {
        @Override
        public int call(int n) {
            return (below.length == 0 ? plainLeaf(n, waits) : below[(n + 0) % 3].call(n + 1)) + 1;
        }
    }

    private record MixingPlainLayer(PlainLayer[] below, boolean waits) implements PlainLayer {
        @Override
        public int call(int n) {
            return (below.length == 0 ? plainLeaf(n, waits) : below[(n + 1) % 3].call(n + 1)) ^ 5;
        }
    }

    private record ScalingPlainLayer(PlainLayer[] below, boolean waits) implements PlainLayer {
        @Override
        public int call(int n) {
            return (below.length == 0 ? plainLeaf(n, waits) : below[(n + 2) % 3].call(n + 1)) * 3;
        }
    }

    private final Layer[] woven;
    private final PlainLayer[] plain;
    private final KotlinLayers kotlin;

    Layers(boolean waits) {
        woven = layers(waits);
        plain = plainLayers(waits);
        kotlin = new KotlinLayers(LAYERS, waits);
    }

    /** The sum of the answers to all requests. */
    static int expected() {
        return request(plainLayers(false));
    }

    int weft() {
        return Weft.call(() -> {
            int sum = 0;
            for (int n = 0; n < REQUESTS; n++) {
                sum += woven[n % 3].call(n);
            }
            return sum;
        });
    }

    int kotlin() {
        return kotlin.request(REQUESTS);
    }

    int virtualThread() throws Exception {
        return VirtualThreads.fork(() -> request(plain)).get();
    }

    private static int request(PlainLayer[] top) {
        int sum = 0;
        for (int n = 0; n < REQUESTS; n++) {
            sum += top[n % 3].call(n);
        }
        return sum;
    }

    private static Layer[] layers(boolean waits) {
        Layer[] layer = {};
        for (int i = 0; i < LAYERS; i++) {
            layer = new Layer[] {
                new AddingLayer(layer, waits), new MixingLayer(layer, waits), new ScalingLayer(layer, waits)
            };
        }
        return layer;
    }

    private static PlainLayer[] plainLayers(boolean waits) {
        PlainLayer[] layer = {};
        for (int i = 0; i < LAYERS; i++) {
            layer = new PlainLayer[] {
                new AddingPlainLayer(layer, waits),
                new MixingPlainLayer(layer, waits),
                new ScalingPlainLayer(layer, waits)
            };
        }
        return layer;
    }

    @Suspends
    private static int leaf(int n, boolean waits) {
        if (waits) {
            Weft.yieldNow();
        }
        return n;
    }

    private static int plainLeaf(int n, boolean waits) {
        if (waits) {
            Thread.yield();
        }
        return n;
    }
}
