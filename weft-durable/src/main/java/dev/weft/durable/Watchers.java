package dev.weft.durable;

import dev.weft.internal.Environment;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The callers that are waiting for results. Being woken only means that it is worth reading the run again. */
@SuppressWarnings("UndefinedEquals") // Futures are told apart by identity.
final class Watchers {
    private final Environment environment;
    private final Map<String, Set<CompletableFuture<Boolean>>> byRun = new HashMap<>();

    Watchers(Environment environment) {
        this.environment = environment;
    }

    synchronized CompletableFuture<Boolean> add(String id) {
        CompletableFuture<Boolean> watcher = environment.newFuture();
        byRun.computeIfAbsent(id, key -> new LinkedHashSet<>()).add(watcher);
        return watcher;
    }

    synchronized void remove(String id, CompletableFuture<Boolean> watcher) {
        byRun.computeIfPresent(id, (key, watchers) -> watchers.remove(watcher) && watchers.isEmpty() ? null : watchers);
    }

    synchronized List<String> ids() {
        return List.copyOf(byRun.keySet());
    }

    void wake(String id) {
        Set<CompletableFuture<Boolean>> woken;
        synchronized (this) {
            woken = byRun.remove(id);
        }
        if (woken != null) {
            woken.forEach(watcher -> watcher.complete(true));
        }
    }
}
