package dev.weft.durable.engine;

import dev.weft.internal.env.Environment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The callers that are waiting for results. Being woken only means that it is worth reading the run again. */
@SuppressWarnings("UndefinedEquals") // Futures are told apart by identity.
public final class ResultWaiters {
    private final Environment environment;
    private final Map<String, Set<CompletableFuture<Boolean>>> byRun = new HashMap<>();

    ResultWaiters(Environment environment) {
        this.environment = environment;
    }

    public synchronized CompletableFuture<Boolean> add(String id) {
        CompletableFuture<Boolean> waiter = environment.newFuture();
        byRun.computeIfAbsent(id, key -> new LinkedHashSet<>()).add(waiter);
        return waiter;
    }

    public synchronized void remove(String id, CompletableFuture<Boolean> waiter) {
        byRun.computeIfPresent(id, (key, waiters) -> waiters.remove(waiter) && waiters.isEmpty() ? null : waiters);
    }

    synchronized List<String> ids() {
        return List.copyOf(byRun.keySet());
    }

    public void wake(String id) {
        Set<CompletableFuture<Boolean>> woken;
        synchronized (this) {
            woken = byRun.remove(id);
        }
        if (woken != null) {
            woken.forEach(waiter -> waiter.complete(true));
        }
    }
}
