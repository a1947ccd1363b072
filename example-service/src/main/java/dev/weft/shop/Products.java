package dev.weft.shop;

import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The fan-out: three calls at once, of which the page can do without one. */
@RestController
class Products {
    record Page(String price, String stock, @Nullable String reviews) {}

    private static final Logger LOG = LoggerFactory.getLogger(Products.class);

    private final Suppliers suppliers;
    private final Duration patience;
    private final Duration patienceForReviews;

    Products(
            Suppliers suppliers,
            @Value("${shop.patience}") Duration patience,
            @Value("${shop.patience-for-reviews}") Duration patienceForReviews) {
        this.suppliers = suppliers;
        this.patience = patience;
        this.patienceForReviews = patienceForReviews;
    }

    @GetMapping("/products/{id}")
    @Suspends
    Page page(@PathVariable String id) {
        Page page = Weft.timeout(patience, () -> Weft.scoped(scope -> gather(scope, id)));
        LOG.info("Showed {} to {}", id, Shop.user());
        return page;
    }

    @Suspends
    private Page gather(Scope scope, String id) {
        Task<String> price = scope.async(() -> suppliers.ask("price", id));
        Task<String> stock = scope.async(() -> suppliers.ask("stock", id));
        String reviews = Weft.timeoutOrNull(patienceForReviews, () -> suppliers.ask("reviews", id));
        return new Page(price.await(), stock.await(), reviews);
    }
}
