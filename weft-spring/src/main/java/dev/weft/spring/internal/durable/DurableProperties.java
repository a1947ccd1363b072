package dev.weft.spring.internal.durable;

import dev.weft.durable.Engine;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The properties under {@code weft.durable}. What is not set keeps the engine's default. */
@ConfigurationProperties("weft.durable")
record DurableProperties(
        @Nullable String file,
        @Nullable Integer concurrency,
        @Nullable Duration lease,
        @Nullable Duration retention) {
    Engine.Options options() {
        Engine.Options defaults = Engine.Options.DEFAULT;
        return new Engine.Options(
                Objects.requireNonNullElse(concurrency, defaults.concurrency()),
                Objects.requireNonNullElse(lease, defaults.lease()),
                retention);
    }
}
