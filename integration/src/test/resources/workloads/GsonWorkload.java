import com.google.gson.*;
import com.google.gson.annotations.*;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.*;
import java.io.*;
import java.math.*;
import java.util.*;
import java.util.concurrent.Callable;

public class GsonWorkload {
    enum Size { @SerializedName("s") SMALL, LARGE }
    record Point(int x, double y, List<Size> sizes) {}

    static class Order {
        @SerializedName(value = "id", alternate = "key") long identifier = Long.MIN_VALUE;
        byte b = -1; short s = 2; char c = 'ж'; float f = 0.1f; boolean z = true;
        String customerName = "<Zoë & \"東京\">\n\u2028";
        transient int skipped = 1;
        @Since(2) BigDecimal price = new BigDecimal("12345678901234567890.50");
        int[][] grid = {{1, 2}, {}};
        UUID uuid = new UUID(1, 2);
        Map<Size, Set<Point>> points = new TreeMap<>(Map.of(Size.SMALL, Set.of(new Point(1, -0.0, List.of(Size.LARGE)))));
        Order next;
    }

    static void show(Callable<Object> call) {
        try {
            System.out.println(call.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static JsonElement tree(Random random, int depth) {
        switch (random.nextInt(depth == 0 ? 4 : 7)) {
            case 0: return JsonNull.INSTANCE;
            case 1: return new JsonPrimitive(random.nextLong());
            case 2: return new JsonPrimitive(random.nextGaussian());
            case 3: return new JsonPrimitive("s" + (char) random.nextInt(0x500));
            case 4:
                var array = new JsonArray();
                for (int n = random.nextInt(5); n > 0; n--) array.add(tree(random, depth - 1));
                return array;
            default:
                var object = new JsonObject();
                for (int n = random.nextInt(12); n > 0; n--) object.add("k" + random.nextInt(20), tree(random, depth - 1));
                object.remove("k" + random.nextInt(20));
                return object;
        }
    }

    public static void main(String[] args) {
        var order = new Order();
        order.next = new Order();
        for (Gson gson : List.of(
                new Gson(),
                new GsonBuilder().setPrettyPrinting().serializeNulls().disableHtmlEscaping().setVersion(1).create(),
                new GsonBuilder().setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_DASHES).enableComplexMapKeySerialization()
                        .setLongSerializationPolicy(LongSerializationPolicy.STRING).setStrictness(Strictness.STRICT)
                        .registerTypeAdapter(UUID.class, (JsonSerializer<UUID>) (id, type, context) -> context.serialize(id.toString()))
                        .create())) {
            show(() -> gson.toJson(order));
            show(() -> gson.toJsonTree(gson.fromJson(gson.toJson(order), Order.class)));
            show(() -> gson.fromJson("{'a':[{x:1,y:2e3,sizes:[s]}]}", new TypeToken<Map<String, List<Point>>>() {}));
            show(() -> gson.toJson(Double.NaN));
            show(() -> gson.fromJson("{\"key\":\"x\"}", Order.class));
        }
        var random = new Random(1);
        for (int n = 0; n < 100; n++) {
            JsonElement tree = tree(random, 3);
            String json = tree.toString();
            show(() -> json + JsonParser.parseString(json).equals(tree.deepCopy()));
            show(() -> new Gson().fromJson(new StringBuilder(json).deleteCharAt(random.nextInt(json.length())).toString(), Object.class));
            show(() -> {
                var reader = new JsonReader(new StringReader(json));
                reader.skipValue();
                return reader.peek();
            });
        }
    }
}
