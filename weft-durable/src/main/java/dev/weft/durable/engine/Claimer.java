package dev.weft.durable.engine;

import dev.weft.durable.store.Leases.Queue;
import dev.weft.durable.store.Leases.Supply;
import dev.weft.durable.store.Leases.Take;
import dev.weft.durable.store.Quotas.Allowance;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Store;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decides which runs a worker claims. Each free place goes to the workflow that has the fewest, among those with a run
 * that is due and within their limits. A workflow's queues take turns, so its new runs and its begun ones both advance.
 * When there is no free place and a workflow has less than its share, the one with the most is asked to give one up.
 *
 * <p>The worker's lock guards it.
 */
@SuppressWarnings("EnumOrdinal") // It indexes arrays that never leave this class.
final class Claimer {
    /** How soon to look again when a run is due but could not be claimed, because another worker has its row locked. */
    private static final long CONTENDED_MILLIS = 10;

    /** How often a full worker looks for a workflow that has less than its share. */
    private static final long FAIRNESS_MILLIS = 100;

    private static final List<Queue> QUEUES = List.of(Queue.values());

    /** One workflow's runs that could be claimed, and those that have been picked. Arrays are by queue. */
    private static final class Demand {
        final String workflow;
        final int[] left = new int[QUEUES.size()];
        final int[] picked = new int[QUEUES.size()];
        boolean limited;
        int allowed = Integer.MAX_VALUE;
        int share;

        Demand(String workflow) {
            this.workflow = workflow;
        }

        boolean wantsMore() {
            return allowed > 0 && Arrays.stream(left).anyMatch(count -> count > 0);
        }

        List<Take> takes() {
            return QUEUES.stream()
                    .filter(queue -> picked[queue.ordinal()] > 0)
                    .map(queue -> new Take(workflow, queue, picked[queue.ordinal()]))
                    .toList();
        }
    }

    /** When a workflow was last given a place, counted in places given, and which of its queues that came from. */
    private record Turn(long number, int queue) {
        static final Turn NEVER = new Turn(0, 0);
    }

    private final Worker worker;
    private final Store store;
    private final Places places;
    private final Map<String, Turn> turns = new HashMap<>();
    private long given;
    private long nextFairnessCheck;

    /** Whether there may be stuck runs that this worker has not tried. */
    boolean stuckUntried;

    Claimer(Worker worker) {
        this.worker = worker;
        this.store = worker.store;
        this.places = worker.places;
        this.nextFairnessCheck = worker.millis();
    }

    /** Claims what it can, and returns the milliseconds until it should look again, unless it is woken first. */
    long claim(List<String> workflows) throws SQLException {
        places.wanted = true; // This is set before counting, so that a run which ends meanwhile wakes the loop.
        int room = places.room();
        if (room == 0) {
            long early = nextFairnessCheck - worker.millis();
            if (workflows.size() == 1 || early > 0) {
                return workflows.size() == 1 ? Long.MAX_VALUE : early;
            }
            nextFairnessCheck = worker.millis() + FAIRNESS_MILLIS;
        }
        List<Supply> supplies = new ArrayList<>(store.leases.survey(workflows, room + 1));
        boolean withStuck = stuckUntried && room > 0;
        if (withStuck) {
            supplies.addAll(store.leases.surveyStuck(workflows));
        }
        Collection<Demand> demands = demands(supplies);
        long pause = supplies.stream().mapToLong(Supply::next).min().orElse(Long.MAX_VALUE);
        boolean heldBack = false;
        for (Demand demand : demands) {
            if (demand.limited && demand.wantsMore()) {
                pause = Math.min(pause, applyLimits(demand));
                heldBack = true;
            }
        }
        int picked = pick(demands, room);
        int claimed = claimPicked(demands);
        if (withStuck) {
            stuckUntried = demands.stream().anyMatch(demand -> demand.left[Queue.STUCK.ordinal()] > 0);
        }
        places.reclaimFrom(greediest(demands));
        places.wanted = heldBack || picked == room;
        return claimed < picked ? Math.min(pause, CONTENDED_MILLIS) : pause;
    }

    private Collection<Demand> demands(List<Supply> supplies) {
        Map<String, Integer> shares = places.shares();
        Map<String, Demand> demands = new LinkedHashMap<>();
        for (Supply supply : supplies) {
            Demand demand = demands.computeIfAbsent(supply.workflow(), Demand::new);
            demand.left[supply.queue().ordinal()] = supply.due();
            demand.limited = supply.limited();
            demand.share = shares.getOrDefault(supply.workflow(), 0);
        }
        return demands.values();
    }

    /** Returns how soon to look again for the runs that the rate holds back. */
    private long applyLimits(Demand demand) throws SQLException {
        Allowance allowance = store.quotas.allowance(demand.workflow);
        demand.allowed = allowance.places();
        int fresh = Queue.NEW.ordinal();
        if (demand.left[fresh] <= allowance.starts()) {
            return Long.MAX_VALUE;
        }
        demand.left[fresh] = allowance.starts();
        return allowance.starts() > 0 ? CONTENDED_MILLIS : allowance.refill();
    }

    private int pick(Collection<Demand> demands, int room) {
        PriorityQueue<Demand> neediest = new PriorityQueue<>(Comparator.<Demand>comparingInt(demand -> demand.share)
                .thenComparingLong(demand -> turn(demand).number));
        demands.stream().filter(Demand::wantsMore).forEach(neediest::add);
        int picked = 0;
        for (; picked < room && !neediest.isEmpty(); picked++) {
            Demand demand = neediest.remove();
            int queue = turn(demand).queue;
            do {
                queue = (queue + 1) % QUEUES.size();
            } while (demand.left[queue] == 0);
            demand.left[queue]--;
            demand.picked[queue]++;
            demand.allowed--;
            demand.share++;
            turns.put(demand.workflow, new Turn(++given, queue));
            if (demand.wantsMore()) {
                neediest.add(demand);
            }
        }
        return picked;
    }

    private Turn turn(Demand demand) {
        return turns.getOrDefault(demand.workflow, Turn.NEVER);
    }

    private int claimPicked(Collection<Demand> demands) throws SQLException {
        int claimed = 0;
        List<Take> unlimited = new ArrayList<>();
        for (Demand demand : demands) {
            List<Take> takes = demand.takes();
            if (!demand.limited) {
                unlimited.addAll(takes);
            } else if (!takes.isEmpty()) {
                claimed += admit(store.quotas.claim(demand.workflow, takes));
            }
        }
        return claimed + (unlimited.isEmpty() ? 0 : admit(store.leases.claim(unlimited)));
    }

    private int admit(List<Claim> claims) {
        places.admit(claims);
        return claims.size();
    }

    /** The workflow that should give up a place, or null. With fewer places than workflows, they take turns. */
    private static @Nullable String greediest(Collection<Demand> demands) {
        Comparator<Demand> byShare = Comparator.comparingInt(demand -> demand.share);
        Optional<Demand> neediest = demands.stream().filter(Demand::wantsMore).min(byShare);
        Demand greediest = Collections.max(demands, byShare);
        int least = neediest.map(demand -> demand.share).orElse(greediest.share);
        return greediest.share - least >= (least == 0 ? 1 : 2) ? greediest.workflow : null;
    }
}
