package dev.weft.shop;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.Engine;
import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.MediaType;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Places, lists and completes orders. */
@RestController
@RequestMapping("/orders")
class Orders {
    private final OrderBook book;
    private final Engine engine;
    private final Duration patience;

    Orders(OrderBook book, Engine engine, @Value("${shop.patience}") Duration patience) {
        this.book = book;
        this.engine = engine;
        this.patience = patience;
    }

    /** A client that has had no answer may send this again, since neither the row nor the run is made twice. */
    @PutMapping("/{id}")
    @Suspends
    Order place(@PathVariable String id, @RequestParam String product) {
        Order order = book.find(id).orElseGet(() -> Weft.timeout(patience, () -> book.add(id, product)));
        engine.start("order", id, order);
        return order;
    }

    @GetMapping(produces = {MediaType.APPLICATION_NDJSON_VALUE, MediaType.TEXT_EVENT_STREAM_VALUE})
    Source<Order> all() {
        return book.all();
    }

    @PostMapping("/{id}/delivered")
    @PreAuthorize("hasRole('COURIER')")
    @Suspends
    String delivered(@PathVariable String id, @RequestParam String to) {
        engine.signal(id, "delivered", to);
        return engine.result(id);
    }
}
