notes: {}
postgres: !!binary |
  H4sIAAAAAAACA71a7XaazBb+36uYxR/TVZsCiqhn9YdR0toqJopJTdOVNcCgRATCR8zHygW91/He
  2NkzgAGrMT090ZVWmL1n9jOz9372DDJSekpbQ/70ysARdrzpYUiiK8NzLXt6UAoJDozZlY+jWamM
  SvDPwk5I3v/nXXuotDQFjdpflX4LeX64atJaRz2FthxezQg2lzgiwZWJF3hKTHTwDsHHNpFuT203
  QupAQ+q41yuzdt/2iWO7BEXkbl1GYeHQNskVjlBkL0gY4YWPlnY0Y7fowYOOHeW4Ne5pyPWWB+/X
  RjA9I14QMEpHT5rgLrBJyFrewaxaPU0ZvjyDRKU96I37Kp1Iq9NBXxRVGcLcOyA9b01GqDVC3Y6i
  al1tkk55pJyOFbWtILXV3zb2lW1eheQm0ddaQw2dd7WvSGANXRXWtw9joqNJ2qQOUL+rnrV6Y2V1
  3/rxfN9ugXdA9/3LvskW4WCnD+bkflPzLXZigq5Dz10JdtlckIX3GouR59vGJgEd4M9MZmYysy5e
  bDS5ChM6etI08xyTBLm4mRHHvIrdyHa2hmKiaBHXIJuD3cAgchwIKd3zHILdVfCyHHv1vILYfc1K
  voAEorjQgUZ3j9rLsQLX5tI8jHAUh5ssAJA/88gtCULbc3c5JFVDAJxMwQ1bh/dj3bGNvIUI685O
  hxdW7ffFSlocfO/Feerwlm4hJIwZMea+Zxf4BUICAi7MtQTEILaf14ld01sfB7jgBZbbNnEvgCgN
  d3BsQG5ttpz52cW+Cetl5mDcxBjCO7ovqPmBDctiemCOwA0x2EhppuJpyNyvJ/euF+VX9MokDole
  nteaZkAwjabcGOE9uGXn0nTVkQLc2VW1wTaqYxw5Qgclw/PvaWWbRZHfDDzwBb175GDsADBwTaHO
  w0cWef6QL3PhkhCfa0ZBTMpcElxc85FLFp5e6WQau4nC09NT6W/Q+IE3DSB4EkBwBaxETfheaEew
  7FzzJ3fJGYJ4yXG/yqCAKVyxzFl2EEZckzPqVWLp2DLlimER3uTKnI/BmVMqi4PQC6Bly0R1MrNd
  aK1AnzgAk2A6nf1fTsu0p+C5dFbGLHbnsHA/fxbNi6eaZNmjmlydW9b1vDL6KoV4+iAPR/O6pRrV
  WnumjoNP3/jr7meY/Frv1m2v3dcmun4d31r4/CQ0B6ZgdirW5AOPNVfGncGHKPwmH03CDb3ti/j6
  qxXVw08XR98q/fksNOad4Z3kNX483ODR4vvZwBidkvmN0trQu9cYTsZqV1cupmHv6/I8uPP696eL
  9sj0ReVb5cjuKGc/gpk9n2zq3b87EW+j73Z36I/5azBldBpaJ5T4T73TsCVWiPXpaHDavZ12qxt6
  n6nG7fA26NWH14LiHNVddXD3fR63ZXWwOJ51Vc+Pta+N8/b5+Rh6Q8x4QK2W4y2p/1nR2eXa5xr6
  m3MfuZSnuSbEYKbYNWmwgQqEWkoyLRqbIi/KH3nhoyBpAt+s8E1RvgAVB4eRlqV2UY2vN3ke/jK1
  bodrurHjlLlkswraK5yH93jhcJszFHaQjNjYtevH0SHd3ULvmt6omIbFE1wXKzIvQv9EDqjxsQ0V
  H5QkoaFXiCnxFaMGetJKCbZGILaMRrWBqyY2ajovyzTlQi8ODHIYBw7Iq7reIKbFS6ZsmSLmQQ5V
  BfqDrEF4UpdMqcJbWBdJnXsqc8vAjiLiZozzXGNAnximLjSMumUQow6ZQtfFDiOW349c7NJyRyFX
  vMXkfihoZ2NvfNK/6eqzePZh2hEHcnSyVG/0EwuPhAUf3wXGueZ+l4805aIn4Yug2j37wX9pH48+
  +H6/LvHh8cny7GTmfel4knR+IeLaNenfPOiGawc3o/l3tyq7P+5OBuKke9YT6xN1KfTED8cPR2q3
  o0+P+qdnau3heNl1TOPL9PNnIJJ0hgxy4ktGMcxP1McZK9EPo18CvjZBzO4oy/xGXMDgJDjH97Rd
  lA/5J8qM18SIKMtQ78OKmESumnK1YRiClEUJNKcxUuaYLxNdkfWndQgU7ChEFg0EOAll9bFUohs5
  KHZIB3BQhbJdCq1LdMfgeCEdE4oljA+DPF7CwJc0SS65rBant2mCwN3lKvL5miZWaIJA5F9yoJQZ
  ZloL7N6zVlaZ6TCHEtzRWgw3Py85zKT//nMJbHHJ0Zp8mSz1U5ZtySKuJSRkmiBdcE/AESmbw4IA
  8ZeTjUT6vyA36nKtIdQq8Feti8+nwxcohG1X19njeSS+LghCBfiEAuIFQeJXEcDzH8VGXZBFSjdh
  bBiEmCSt13Y2hy1duGdKeiaktPatE1KeaWDuU/AmKGDfpqHBqiLUYIfyy9IL5kw488KoKdb5ai0Z
  FnbItF5mGKHRjAOcVG0Wpkm1Fmu5FBcl0Ao836f+AJUFhsGTSzj7tujRF4I6R2osNG9iWk1BAJV6
  iQMXcolGOjciEWLHZRTNCEqiL9kr2eZnEVlegJJ4b6L/OawPYV5CNrYd0iN6YvMQjQhpopXTUZqC
  iC08DaoggN1HmvP0MDWmZ6msAcYfWLQMvLIq7QipLDhXISXwufioExOYgIVUxBZ/Q0Bt6PAnAZUk
  1IsBlWytdkdUArEQT5Ua5bn8BnAVUsLfRFSjGFBv7Gi2Y97h59V5ceVrujAEHCauddx6Elz1TIKf
  +np7vDwmlQD9pNHwq4w4ix4QaAO7oSkDS4OSYEm0oJ1WZ/hKzk2sW0bzTGl1s1E1LQFMM7uGZnoG
  Wn1TvSxPmeLqZuOQrDQwveSKQnc8zNTWj3KsA60eTJ9dQAM91WXfOlOhhYSpsIvfALJKsdoZrm9U
  SmkqFrKDxjD7XKwVmZwqypj5A8+XNns8PQJnbhbAr7khoJgKUlpMS0wkQL1EpZ8cpuD//Yf7tWb9
  /4ChWkbVPAa5gIFK3x4DGJCKGFabihITSW+PoVZGtTyGusbLzxio9O0xyGUkFzHkfUGlb4+hXkb1
  Ioa8L6j07TE0yqiRx9Ao+IJK3x6DwEP68UUUhexk8j3goDQgFHHkPZLI94ADSo4g5gfhC15J5HvA
  Abvv1Q48xVHwC5PvAQdQo1At4ij4hcn3gAMsCHn2FISiX5h8DziAIoVaEUfBL0y+Bxwy3SwVcRT8
  wuR7wAFUKeSZVBCLfmHyPeAAuhQaRRwFvzD52+MQgS9Fvogj75dEvgccwJdink+FSsEviXwPOIAv
  RbGII++XRL4HHMCXYqWIo+AXJt8DDuBLscCn1aJfmHwPOMCCKBVxFPzC5HvAAXwp1oo4Cn5h8rfH
  Qd1fLx6J+EZTaqQwQLwpOEqKaUfsYcU2INm5KgUy2vSixy124Cj80ssIyTEpe66Xfz9ioPYmW15k
  YL/W0Rcj2gN1pA1bMHu0wYJP3yc4GXb7reEEfVcm6MA2X2EkfSK5w0iqtcFI9tymTN9neIU99q7C
  DmtM50Vb7E2GV1hb/cSyw+JKb4NV+uj/Faboc7MdVqjKi9Niv5SX0asclz2/2WEzU/uDiRUya8fw
  MOiVIAsN4TWht+1B0g4bidL2CaS/3nfVjvIjfQ579fzrNqTeHZhf44vxqKt+QXoUEIIOnpVhtP8C
  FdhPdMQlAAA=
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
