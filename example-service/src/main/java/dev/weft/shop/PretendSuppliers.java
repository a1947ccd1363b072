package dev.weft.shop;

import dev.weft.Suspends;
import dev.weft.Weft;
import java.time.Duration;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Answers for the suppliers, unless {@code shop.suppliers} points elsewhere. */
@RestController
class PretendSuppliers {
    @RequestMapping("/suppliers/{topic}/{product}")
    @Suspends
    String answer(@PathVariable String topic, @PathVariable String product) {
        Weft.sleep(Duration.ofMillis(50));
        return switch (topic) {
            case "price" -> String.valueOf(100 * product.length());
            case "stock" -> "plenty";
            case "reviews" -> "Five stars";
            default -> "done";
        };
    }
}
