package dev.weft.test.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The steps that could run now, and the random choice of the next. A uniform choice almost never lets one task get far
 * ahead of another, which some races need. So each seed also draws two biases: how likely the newest step is to run
 * next, and how likely a step is to be held back. Every step has a chance every time, so none starves.
 */
final class ReadySteps {
    private static final double[] STICKINESS = {0, 0, 0.5, 0.9};
    private static final double[] NEGLECT = {0, 0, 0.1, 0.3};

    /** The chance that a neglected step goes ahead of the others. */
    private static final double RELIEF = 1.0 / 64;

    private final List<Runnable> ready = new ArrayList<>();
    private final List<Runnable> neglected = new ArrayList<>();
    private final SplittableRandom random;
    private final double stickiness;
    private final double neglect;

    ReadySteps(SplittableRandom random) {
        this.random = random;
        this.stickiness = STICKINESS[random.nextInt(STICKINESS.length)];
        this.neglect = NEGLECT[random.nextInt(NEGLECT.length)];
    }

    void add(Runnable step) {
        (random.nextDouble() < neglect ? neglected : ready).add(step);
    }

    boolean isEmpty() {
        return ready.isEmpty() && neglected.isEmpty();
    }

    Runnable take() {
        if (ready.isEmpty() || (!neglected.isEmpty() && random.nextDouble() < RELIEF)) {
            return remove(neglected, random.nextInt(neglected.size()));
        }
        return remove(ready, random.nextDouble() < stickiness ? ready.size() - 1 : random.nextInt(ready.size()));
    }

    private static Runnable remove(List<Runnable> steps, int index) {
        Runnable last = steps.remove(steps.size() - 1);
        return index == steps.size() ? last : steps.set(index, last);
    }
}
