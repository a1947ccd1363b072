package dev.weft.spring.internal.reactor;

import dev.weft.Source;
import dev.weft.spring.internal.call.ApplicationTasks;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ReactiveTypeDescriptor;

/** Teaches Spring's registries of reactive types about {@code Source}. */
public final class SourceAdapters {
    private SourceAdapters() {}

    /** The registry that the whole JVM shares belongs to no application, so its sources belong only to their subscribers. */
    static void addToShared() {
        add(ReactiveAdapterRegistry.getSharedInstance(), source -> source);
    }

    /** Adds an adapter whose sources the application cancels, and waits for, at shutdown. */
    static void addTo(ReactiveAdapterRegistry registry, Supplier<ApplicationTasks> tasks) {
        add(registry, source -> Source.of(out -> tasks.get().enlist(() -> out.yieldAll(source))));
    }

    /** A registry with such an adapter, which leaves every other type to the given one. */
    public static ReactiveAdapterRegistry over(ReactiveAdapterRegistry others, Supplier<ApplicationTasks> tasks) {
        ReactiveAdapterRegistry own = new ReactiveAdapterRegistry();
        addTo(own, tasks);
        return new ReactiveAdapterRegistry() {
            @Override
            public @Nullable ReactiveAdapter getAdapter(@Nullable Class<?> type, @Nullable Object value) {
                ReactiveAdapter found = others.getAdapter(type, value);
                return found != null && found.getReactiveType() == Source.class ? own.getAdapter(Source.class) : found;
            }
        };
    }

    private static synchronized void add(ReactiveAdapterRegistry registry, UnaryOperator<Source<?>> wrapper) {
        if (registry.getAdapter(Source.class) == null) {
            registry.registerReactiveType(
                    ReactiveTypeDescriptor.multiValue(Source.class, Source::empty),
                    source -> Streams.flux(wrapper.apply((Source<?>) source)),
                    Streams::source);
        }
    }
}
