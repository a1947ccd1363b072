package dev.weft.shop;

import dev.weft.Suspends;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.spring.Workflows;
import java.time.Duration;
import org.springframework.stereotype.Service;

/** The durable part of an order. It goes on after a restart, and holds no thread or memory while it waits. */
@Service
class Shipping implements Workflows {
    private final Suppliers suppliers;

    Shipping(Suppliers suppliers) {
        this.suppliers = suppliers;
    }

    @Override
    public void register(Engine engine) {
        engine.register("order", this::order);
    }

    @Durable("order")
    @Suspends
    String order(Run run, Order order) {
        run.stepDo("ship", key -> suppliers.ship(order, key));
        String receiver = run.awaitSignal("delivered", String.class, Duration.ofDays(14));
        return receiver == null ? "lost" : order.product() + " received by " + receiver;
    }
}
