package dev.weft.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Weft;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

@Blocking
class NettyFuturesTest {
    private final Promise<String> promise = ImmediateEventExecutor.INSTANCE.newPromise();

    @Test
    void cancellationLeavesTheFutureToOthers() {
        assertThat(Weft.timeoutOrNull(Duration.ofMillis(5), () -> NettyFutures.await(promise)))
                .isNull();
        String result = Weft.call(scope -> {
            scope.launch(() -> promise.setSuccess("done"));
            return NettyFutures.await(promise);
        });
        assertThat(result).isEqualTo("done");
    }

    @Test
    void checkedFailureIsWrappedUnlessDeclared() {
        IOException broken = new IOException("broken");
        promise.setFailure(broken);
        assertThatThrownBy(() -> NettyFutures.await(promise))
                .isInstanceOf(CompletionException.class)
                .hasCause(broken);
        assertThatThrownBy(() -> NettyFutures.await(promise, IOException.class)).isSameAs(broken);
    }

    @Test
    void cancelledFutureIsAnOrdinaryFailure() {
        promise.cancel(false);
        assertThatThrownBy(() -> NettyFutures.await(promise)).isInstanceOf(CancellationException.class);
    }
}
