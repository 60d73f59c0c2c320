notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8], ["orders", 9], ["orders", 10], ["orders", 11], ["orders", 12], ["orders", 13],
    ["orders", 14], ["orders", 15], ["orders", 16], ["orders", 17], ["orders", 18], ["orders", 19], ["orders",
    20], ["orders", 21], ["orders", 22], ["orders", 23], ["orders", 24], ["orders", 25], ["orders", 26]]'
postgres: !!binary |
  H4sIAAAAAAACA71a7XLaOBf+36vQ+A/plKayjTHmnf1BwLulJdAAaUtCh5FtGRyM7fojadrJBe11
  7I3tkWwTm0Kg7zZkthtL5+icR+dTsjPSe3p7jIL5zCQxcf35aUTjmel7tjM/qUSUhOZiFpB4Uami
  CvyziRvRl/970R7qrbGORu23+nkL+UG0nhq3zno6mzmdLSix7khMw5lFVmROLXTyAsGPYyHDmTte
  jPqDMepf9npVPh84AXUdj6KYftukMVgkciw6IzGKnRWNYrIK0J0TL/gQffdhYUf/s3XZGyPPvzt5
  uSHB8s1kRUEpk55OwSh0aMRnXsCuWr2xPnx6BylLe9C7PO+zjbQ6HfSX3teHsPcOUD+1JiPUGqFu
  R++Pu+NJtuWRfnGp99s66rfOd8meOdYsol9T/nFrOEafuuO3SOQT3T7Y9xxkorNJNtUfoPNu/2Or
  d6mvx63Pj+N2C7wDvC+f9k1uhJO9PljS+23Tt8RNKLqJfG9N2KdzRVf+IRpjP3DMbQQm4NdU5mpy
  tR5ZbVW5DhMmPZ1a+K5Fw0LcLKhrzRIvdtydoZgy2tQz6fZgNwmQXBdCyvB9lxJvHbw8xw7eV5h4
  h1jyCSQQxaUFLLp7TF+hKghtIcvDmMRJtE0DAPk1j9zSMHJ8b59DMjYEwOkc3LBTfJAYrmMWNcTE
  cPc6vGS1n42Vzrjk3k+KpcO/80ohYS6ouQx8p1RfICQg4KLCTEhN6gRFnsSz/E05UAueqHK7Nu6H
  EKXRnhob0luHm7O4uySwwF5WAcbXhEB4x/cltiB0wCyWD+ooDKjJJWWZSuYRd7+Rjj0/Llp0ZlGX
  xk/va4MzpIRFU0FGdA9u2Wuabn+kQ+3s9seDXaWO18gROqmYfnDPOtsijoNm6IMv2OiHALJDwCA0
  xQaGH1XC+BRXheiO0kBoxmFCq0IaXELzh5Aanj0ZdJ54KcPDw0Plv6AJQn8eQvCkgOAJqhJTEfiR
  E4PZhea1MBVMEU8F4UsVGAiDCyBtJ4xioSmYjRq1DWJbqmzaFFtCVQgIOHPOaEkY+SHM7NioQReO
  B7MyrElCUAmqs93/x21Zzhw8l+3KXCTeEgx3fV1WL12MFdsZ1dXa0rZvlvLorRKR+Xd1OFo27L5Z
  q7cX/cvwzTt80/0DNr+xunXba5+PJ4Zxk9za5NOHyBpYotWR7ckrTMaeSjqDV3H0Tj2bRFtWO1fJ
  zVs7bkRvrs7eyefLRWQuO8Nviq99/v6VjFbvPw7M0QVdftVbW1b3tOHkst819Kt51Ht79yn85p/f
  X6zaIyuQ9HfymdPRP34OF85ysm31+bcP0m383ukOg0t8A6rMjjbuRAp+07uIWpJM7Tdng4vu7bxb
  g9XgdR+Ko+36d8yDvG3sc85jF/zJPT+ErNIKTQncnjF2LRYuwALBkpWJFosuCUvqayy+FpWxiJsY
  NyX1ClhcEsXjPDnLbLjB2DDO2bodoeklrlsV0uMmcK9xnt6TlStszzE4A/LSxJ+9IIlP2fkUVtcN
  TbZMG1PSkGQVS7A+pQNq8qcDPRuYFFEzZGopWDbrwKesmeBwA2Tb1GoaqVnErBtYVVnSRH4SmvQ0
  CV2g1wxDo5aNFUu1LYlgoENfgPVA0yimDcVSZGwTQ6IN4aEq3IVOHFMvrxmPXYLhpbbasGwN8lSs
  1WzgzxakOSqpolSXNEsjWk1umFTI6g83AjNgnrTsh1cnCoa0gMxHLAk38vqBlYkbasYs5ZghQYtF
  1Zql1jTTFJXc4DCdmbsqcLOkvBJfz4oyMDhxhGxmU7gW5M2iUmGnGqj8yAAoUJLzls2KNGufrh8x
  mdA5QD4I+TEFwVMWb1Mhb0zZMIs1GE3XQYTrY0luyjyIpgIw5Yo514p493yWtykm5lSBEWtMMLie
  CoRT//l7Cok3FViDmqYR+JAHbmqyn2NbVK6EB0i3rLSBQaAKQsrYlmKLBjYNUxJFSSQ2UURJNVVN
  rqtSQ1EYDwjDHLyIePjDf68wBoqoag21rongZkmG5Y+Xqyfyl5/2NlP3UZKIG4qmplpVLIoKXkcI
  xq8bmlLDDQYqSkyTUotm7c7Jd71jifBYDx6rQdY6NqtBMc3BWnPwPzCQwGHBxJsKtDCXJfedHy45
  ceFHcVNqQBKkYuGAydpNjhEmrSQkadPjsZ02O6leyC9JAa7QDwLmQWBZERCePsLVscVujpAMhYrC
  g/lrwpoREKDR3ZHQg8xjuSGMaIz4bRPFC4rSeE2PGo71h4RsP0RphjTR/50Ip7AvMZftROyGm+o8
  RSNKm2jtdJQlLeKGZ2EYhtC8s+LJ7iKX7CqST4D8gc1q8IEtYU9I5cG5DikRF+LDqmu2JrMoAjHM
  fFsCasuCXwkoEf+mgMoQ7gonXIgmfEAw4V3BhEux9Nv9tb42rX3GdkjB8NLGwp0XovXKNIiZz3b7
  /UfaA9A18+qXKhJsdk5mE3zAQh/2iVKnp1wwz1oc/EqvD3xZXuA503qwlTUr/pwzf4ZpdhVY/2Z8
  eb5xxvVgq0jeFDhf+sSguz7hbJs3Gr6A9Q3Ozx9ggl1u8t8GZ2EthLPwh58Apj0iP15tdvusN2we
  ok7TPLkCMr+0Zf8vsKK8wrI2st3j2U0wd7MIfi2IgDYqKlkbrXCSCJ0SVa4FwsD/87fwZUP7b8BQ
  q6JaEYNawsCoz48BFChlDOvjRIWTlOfHUK+iehFDY4zVRwyM+vwY4ICgljEUfcGoz4+hUUWNMoai
  Lxj1+TFoVaQVMWglXzDq82OAGzti/4ooStnJ6UfAwcqAWMZR9EhKPwIOaDnr4wYXgkteSelHwCGD
  HrmMo+QXTj8CDiiNYq2Mo+QXTj8CDtAgFqunKJb9wulHwAElUqyXcZT8wulHwKGyw1IZR8kvnH4E
  HFAqxWIlFaWyXzj9CDigXIpaGUfJL5z+/DgkqJcSLuMo+iWlHwEH1EupWE9FueSXlH4EHFAvJamM
  o+iXlH4EHFAvJbmMo+QXTj8CDqiXUqme1sp+4fQj4AANklLGUfILpx8BB9RLqV7GUfILpz8/Dub+
  RvlKhLWmomUwgLwtOCq65cT8LdYuIPm9KgMy2vb3DrfEhavwU9/k02tS/n6u+GcCg35vsuN7Pv9o
  xf4+oD3oj8bDFuwebdEQsM/qH4bd89Zwgt7rE3TiWAcoyd5F7lGScW1Rkr9/qbLP+gfo45/s92jj
  PE/q4h/0D9C2/k6xR+Oab4tW9sH3AFXs/dceLYzlyW3xD8ZVdJDj8vc3e3TmbL+wsVJm7REPQmei
  KivqIaG360XSHh0p0+4NZB+xu/2O/jl7nzp7/MgLqfcN1G/Ui8tRt/8XMuKQUnTyyAzS/gW74sQ7
  yyQAAA==
files:
  headwater.yaml: |
    endpoints:
      api:
        type: http
        url: http://127.0.0.1:1
        concurrency: 2
      out:
        type: postgres
        url: postgresql://headwater:sample-password@127.0.0.1/released
      ops:
        type: postgres
        url: postgresql://headwater:sample-password@127.0.0.1/released
        schema: ops
    pipelines:
      copy:
        input:
          endpoint: api
          path: /orders
          dataField: data
          pagination:
            type: cursor
            param: cursor
            nextField: next
          key: id
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
    runtime:
      state: ops
