datasets:
  - path: shop/events
    columns: {user: customer, item: sku, time: at, event: type, weight: quantity}
    events: {view: 1, cart: 3, purchase: 5}
    target: [purchase]
    split: {by: date, at: -14d}
models:
  - {model: [repeat, p3, ease], strength: 0.5, recency: 20}
  - {model: ials, strength: 0.5, factors: 16, epochs: 2}
evaluate: {seen: allow, k: 5}
