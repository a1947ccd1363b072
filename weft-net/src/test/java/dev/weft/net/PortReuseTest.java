package dev.weft.net;

import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.weft.Blocking;
import dev.weft.Weft;
import java.io.IOException;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** These run alone: a process that another test starts holds a copy of every socket for a moment. */
@Blocking
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class PortReuseTest extends OnEachTransport {
    private static final int ROUNDS = 15;

    @Test
    void portCanBeListenedOnOnceItsListenerOrNetworkIsClosed() throws IOException {
        Listener first = network.listen(0);
        int port = first.port();
        first.close();
        assertThatNoException()
                .isThrownBy(() -> Weft.run(network.dispatcher(), inner -> {
                    for (int i = 0; i < ROUNDS; i++) {
                        network.listen(port).close();
                        try (Network brief = Network.open(transport, 1)) {
                            brief.listen(port);
                        }
                    }
                }));
    }

    @Test
    void portIsFreeForAnyoneOnceAServersScopeHasEnded() throws IOException {
        for (int i = 0; i < ROUNDS; i++) {
            int port = Weft.call(inner -> {
                try (HttpServer server = http().start(inner, request -> Response.ok())) {
                    return server.port();
                }
            });
            assertThatNoException().isThrownBy(() -> new ServerSocket(port, 1, LOOPBACK).close());
        }
    }
}
