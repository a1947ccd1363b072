package dev.weft.benchmarks.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A score of Weft's beside its goal, and the score that it is compared with if that was run. */
record Verdict(Goal goal, Score weft, @Nullable Score peer) {
    /** Making a generator allocates once; spread over its elements, that stays below this. */
    private static final double ZERO_BYTES = 0.05;

    static List<Verdict> of(List<Score> scores) {
        var verdicts = new ArrayList<Verdict>();
        for (Score weft : scores) {
            Goal goal = weft.goal();
            if (goal != null) {
                Score best = scores.stream()
                        .filter(other -> other.row().equals(weft.row()))
                        .filter(other -> goal.over().isEmpty()
                                ? other.isPeer()
                                : other.contender().equals(goal.over()))
                        .min(Comparator.comparingDouble(Score::value))
                        .orElse(null);
                verdicts.add(new Verdict(goal, weft, best));
            }
        }
        return verdicts;
    }

    /** The work, in words. */
    String work() {
        return weft.size() == null ? goal.value() : goal.value() + " (" + weft.size() + ")";
    }

    /** Above 1, Weft is ahead. NaN without a peer. */
    double ratio() {
        return peer == null ? Double.NaN : peer.value() / weft.value();
    }

    /** Whether its goal is a ratio to the fastest of its peers, and not to one chosen method. */
    boolean isAgainstBestPeer() {
        return isJudged() && !isAbsolute() && goal.over().isEmpty();
    }

    /** Whether the goal limits the score itself, not the ratio. */
    boolean isAbsolute() {
        return Double.isFinite(goal.atMost());
    }

    /** Whether there is a goal, and enough was run to judge it. */
    boolean isJudged() {
        return isAbsolute() || (peer != null && goal.times() > 0);
    }

    boolean isMet() {
        return (isAbsolute() ? weft.value() <= goal.atMost() : ratio() >= goal.times())
                && (!goal.zeroBytes() || weft.allocated() < ZERO_BYTES);
    }
}
